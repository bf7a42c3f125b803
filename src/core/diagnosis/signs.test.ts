import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { orProblem, runs } from '../../../test/support/fuzz.ts';
import { xidsIn } from './clue.ts';
import { hasHeader, levelOf, levels, timeReader } from './logs/layout.ts';
import { readSign } from './signs.ts';
import { readTarget } from './target.ts';

const host = fc.oneof(
  fc.ipV4(),
  fc.constantFrom('seata-0.seata.svc', 'fe80:0:0:0:1:2:3:4', '[fe80::1%eth0]'),
  fc.ipV6().map((address) => `[${address}]`),
);
const xid = fc
  .tuple(host, fc.integer({ min: 1024, max: 65_535 }), fc.bigInt(10n ** 8n, 2n ** 63n - 1n))
  .map((parts) => parts.join(':'));

test('an xid is found whole, whatever stands around it', async () => {
  const before = fc.constantFrom('', 'xid=', 'xid: ', '[', '全局事务', '{"xid":"', '20:40:29.140 ERROR [');
  await fc.assert(
    fc.property(before, xid, fc.constantFrom('', ']', ', at 20:40:29', '回滚失败', '"}'), (start, given, end) => {
      expect(xidsIn(start + given + end)).toEqual([{ xid: given, start: start.length }]);
      expect(readTarget({ text: start + given + end }).ids).toEqual([given]);
    }),
    runs(300),
  );
});

test('lock keys give their rows', async () => {
  const table = fc.constantFrom('stock', 'order_item', '库存');
  // Seata escapes nothing, so a key with a comma or a semicolon has no one reading.
  const pk = fc.string({ unit: fc.constantFrom("O'Neil", ...Array.from('19a_-:.[]单')), minLength: 1 });
  const groups = fc.array(fc.tuple(table, fc.array(pk, { minLength: 1, maxLength: 2 })), {
    minLength: 1,
    maxLength: 2,
  });
  await fc.assert(
    fc.property(groups, xid, (given, id) => {
      const rows = given.flatMap(([name, keys]) => keys.map((key) => ({ table: name, pk: key })));
      const keys = given.map(([name, pks]) => `${name}:${pks.join()}`).join(';');
      for (const text of [
        `get global lock fail, xid:${id}, lockKeys:${keys}\n\tat a.B`,
        `cannot acquire global lock for BranchRegisterRequest{xid='${id}', lockKey='${keys}', applicationData='null'}`,
      ])
        expect(readTarget({ text })).toMatchObject({ ids: [id], rows });
      const held = `Global lock on [${rows[0].table}:${rows[0].pk}] is holding by xid ${id} branchId 3`;
      expect(readTarget({ text: held }).rows).toMatchObject([{ ...rows[0], holder: id }]);
    }),
    runs(200),
  );
});

test('a log line gives its time and its level, in each layout', async () => {
  const time = fc.date({ min: new Date('2000-01-01'), max: new Date('2099-01-01'), noInvalidDate: true });
  const lead = fc.constantFrom('', '[', '\u001B[2m', '[pod/seata-0/seata] ', 'seata-1  | ');
  const zones = { UTC: 0, 'Asia/Shanghai': 8 * 3_600_000 };
  const zone = fc.constantFrom('UTC', 'Asia/Shanghai');
  await fc.assert(
    fc.property(time, lead, zone, fc.constantFrom(...levels), fc.string(), (at, start, name, level, message) => {
      const local = new Date(at.getTime() + zones[name]).toISOString().slice(0, -1);
      for (const line of [
        `${start}${local.replace('T', ' ')} ${level} ${message}`,
        `${start}${local.replace('T', ' ').replace('.', ',').replaceAll('-', '/')} [main] ${level} ${message}`,
        `${start}${at.toISOString()} ${level} ${message}`,
        JSON.stringify({ message, '@timestamp': at.toISOString(), level }),
      ])
        expect([hasHeader(line), timeReader(name)(line), levelOf(line)]).toEqual([true, at.getTime(), level]);
    }),
    runs(200),
  );
});

const pieces = [
  'Global lock on [',
  '] is holding by ',
  'get global lock fail, xid:',
  'cannot acquire global lock',
  "lockKey='",
  'Register branch successfully',
  'resourceId = ',
  'Global transaction',
  'No channel is available for resource[',
  "Duplicate entry '",
  'Branch session rollback failed. xid = a branchId = 1 ',
  'undo',
  ...Array.from('a1:.[ \n-'),
];

function readAll(text: string): void {
  orProblem(() => readTarget({ text }));
  orProblem(() => readTarget({ xid: text }));
  expect(readSign(text, [])?.quote ?? '').toBeTypeOf('string');
  xidsIn(`${text} :8091:12345678`);
}

// A pattern that takes quadratic time needs minutes for one of these, and so meets the test's timeout.
test('an entry of 1 MB that repeats the start of a phrase is read', { timeout: 60_000 }, async () => {
  const piece = fc.constantFrom(...pieces);
  const examples = pieces.map((one): [string, string] => ['', one]);
  await fc.assert(
    fc.property(piece, fc.string({ unit: piece, minLength: 1, maxLength: 3 }), (start, repeated) =>
      readAll(start + repeated.repeat(2 ** 20 / repeated.length)),
    ),
    { ...runs(8), examples: [...examples, [pieces[10], 'undo']] },
  );
});
