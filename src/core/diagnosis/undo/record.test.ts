import { readFileSync } from 'node:fs';
import { deflateSync, gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { compress } from 'lz4js';
import { expect, test } from 'vitest';
import { mutationsOf, orProblem, runs } from '../../../../test/support/fuzz.ts';
import { isProblem } from '../../problem.ts';
import { unpackLz4 } from './lz4.ts';
import { decodeRecord } from './record.ts';
import { plainDecimal } from './spelling.ts';
import { JavaNumber, MAX_RECORD_BYTES } from './values.ts';

type Stored = Record<string, string>;
const formats: Record<string, { undo_log: Stored[] }> = JSON.parse(
  readFileSync('test/recorded/undo/formats.json', 'utf8'),
);
const recorded = Object.entries(formats)
  .filter(([name]) => !/^(split|protostuff)/.test(name))
  .map(([name, { undo_log: rows }]) => {
    const { context, rollback_info_text: text, rollback_info_base64: base64 } = rows[0];
    const settings = new URLSearchParams(context);
    const decode = (bytes: Buffer) => decodeRecord(bytes, settings.get('serializer')!, settings.get('compressorType')!);
    return { name, decode, bytes: text ? Buffer.from(text) : Buffer.from(base64, 'base64') };
  });

test.for(recorded)(
  '$name, cut or changed, gives a named error or statements, and never other ones where that can be told',
  async ({ name, bytes, decode }) => {
    const whole = decode(bytes);
    const outcome = (changed: Buffer) => {
      const read = orProblem(() => decode(changed));
      return isProblem(read) ? whole : read;
    };
    const hasChecksum = /^(bzip2|deflater|gzip|zip|lz4-client2\.0)/.test(name);
    const anyStatements = expect.any(Array);
    await fc.assert(
      fc.property(fc.nat(bytes.length - 1), mutationsOf(bytes), (at, changed) => {
        expect(outcome(bytes.subarray(0, at))).toEqual(whole);
        expect(outcome(changed)).toEqual(hasChecksum ? whole : anyStatements);
      }),
      runs(60),
    );
  },
);

test('lz4 unpacks what another implementation packed', async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.string(), fc.nat(300))), (parts) => {
      const bytes = Buffer.from(parts.map(([text, times]) => text.repeat(times)).join(''));
      expect(unpackLz4(Buffer.from(compress(bytes))).equals(bytes)).toBe(true);
    }),
    runs(30),
  );
});

test.for([
  ['GZIP', gzipSync],
  ['DEFLATER', deflateSync],
  ['ZSTD', zstdCompressSync],
  ['LZ4', (bytes: Buffer) => Buffer.from(compress(bytes))],
] as const)('%s that unpacks past the limit is refused', ([compressor, pack]) => {
  expect(() => decodeRecord(pack(Buffer.alloc(MAX_RECORD_BYTES + 1)), 'jackson', compressor)).toThrow('over 64 MB');
});

const recordOf = (value: string, image = '') =>
  Buffer.from(
    `{"sqlUndoLogs":[{"tableName":"t","afterImage":{"rows":[{"fields":[{"name":"a","keyType":"PRIMARY_KEY","type":12,"value":${value}}]}]}${image}}]}`,
  );

test('text that looks like a number of either JSON dialect stays text', async () => {
  const pieces = fc.constantFrom('"value":', '5L', "x'00'", '["java.lang.Long",', '1]', '\\', '"');
  await fc.assert(
    fc.property(fc.string({ unit: pieces }), fc.constantFrom('jackson', 'fastjson'), (text, serializer) => {
      expect(decodeRecord(recordOf(JSON.stringify(text)), serializer, 'NONE')[0].after[0][0].value).toBe(text);
    }),
  );
});

test("fastjson's reference to an earlier image is followed", () => {
  const [statement] = decodeRecord(
    recordOf('7L', ',"beforeImage":{"$ref":"$.sqlUndoLogs[0].afterImage"}'),
    'fastjson',
    'NONE',
  );
  expect(statement.before).toMatchObject([[{ value: new JavaNumber('7', 'Long') }]]);
});

test('references that unfold a small record into a billion fields are refused', () => {
  const many = (path: string) => `,{"$ref":"$.sqlUndoLogs[0]${path}"}`.repeat(1000);
  const row = `{"fields":[{"name":"a","keyType":"PRIMARY_KEY"}${many('.afterImage.rows[0].fields[0]')}]}`;
  const record = `{"sqlUndoLogs":[{"tableName":"t","afterImage":{"rows":[${row}${many('.afterImage.rows[0]')}]}}${many('')}]}`;
  expect(() => decodeRecord(Buffer.from(record), 'fastjson', 'NONE')).toThrow('too many references');
});

test.for([
  ['0E-8', '0.00000000'],
  ['1.5E+3', '1500'],
  ['-15E-4', '-0.0015'],
  ['1990E-2', '19.90'],
  ['19.90', '19.90'],
])('%s is written out as %s', ([digits, plain]) => {
  expect(plainDecimal(digits)).toBe(plain);
});
