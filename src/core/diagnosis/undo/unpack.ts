import { crc32, gunzipSync, inflateRawSync, inflateSync, zstdDecompressSync } from 'node:zlib';
import { t } from '@vscode/l10n';
import bzip2 from 'seek-bzip';
import { codeOf, Problem } from '../../problem.ts';
import { unpackLz4 } from './lz4.ts';
import { corrupt, MAX_RECORD_BYTES, tooLarge } from './values.ts';

const limit = { maxOutputLength: MAX_RECORD_BYTES };

/** Seata's archive has one deflated entry, which follows its header, its name and its extra field. */
function unzip(bytes: Buffer): Buffer {
  const entry = inflateRawSync(bytes.subarray(30 + bytes.readUInt16LE(26) + bytes.readUInt16LE(28)), limit);
  // Java writes the checksum after the data, behind this signature.
  const checksum = Buffer.from('PK\x07\x08....');
  checksum.writeUInt32LE(crc32(entry), 4);
  if (!bytes.includes(checksum)) throw new RangeError('wrong checksum');
  return entry;
}

function unpackBzip2(bytes: Buffer): Buffer {
  // Pages that are never written take no memory.
  const out = Buffer.allocUnsafe(MAX_RECORD_BYTES);
  let size = 0;
  function writeByte(byte: number): void {
    if (size === out.length) throw tooLarge();
    out[size++] = byte;
  }
  // Ant's writer, which Seata uses, leaves the first two bytes to its caller.
  bzip2.decode(Buffer.concat([Buffer.from('BZ'), bytes]), { writeByte });
  return out.subarray(0, size);
}

const unpackers = new Map<string, (bytes: Buffer) => Buffer>([
  ['NONE', (bytes) => bytes],
  ['ZIP', unzip],
  ['GZIP', (bytes) => gunzipSync(bytes, limit)],
  ['DEFLATER', (bytes) => inflateSync(bytes, limit)],
  ['ZSTD', (bytes) => zstdDecompressSync(bytes, limit)],
  ['BZIP2', unpackBzip2],
  ['LZ4', unpackLz4],
]);

export function unpack(bytes: Buffer, compressor: string): Buffer {
  const unpacker = unpackers.get(compressor.toUpperCase());
  if (!unpacker) {
    const cause = t`The undo record is packed with ${compressor}, which TxLens cannot read.`;
    throw new Problem('unsupported', cause, t`Look into its rows by hand.`);
  }
  try {
    return unpacker(bytes);
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : corrupt(`${compressor}: ${codeOf(error)}`);
  }
}
