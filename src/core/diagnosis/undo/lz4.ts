// lz4-java's two containers. The JavaScript libraries lack one of them, and none checks bounds or takes a limit.
import { hash as xxh32 } from 'lz4js/xxh32.js';
import { MAX_RECORD_BYTES, tooLarge } from './values.ts';

const BLOCK_STREAM = Buffer.from('LZ4Block');
const STREAM_SEED = 0x9747b28c;
const FRAME_MAGIC = 0x184d2204;

/** Unpacks one block into a buffer of the most that it may hold. A read or write outside either throws. */
function unpackBlock(block: Buffer, out: Buffer): Buffer {
  let [from, to] = [0, 0];
  function length(start: number): number {
    let total = start;
    for (let more = start === 15 ? 255 : 0; more === 255; total += more) more = block.readUInt8(from++);
    return total;
  }
  while (from < block.length) {
    const token = block.readUInt8(from++);
    const literals = length(token >> 4);
    if (block.copy(out, to, from, from + literals) !== literals) throw new RangeError('literals out of bounds');
    from += literals;
    to += literals;
    if (from === block.length) break;
    const distance = block.readUInt16LE(from);
    from += 2;
    const end = to + length(token & 15) + 4;
    if (distance === 0 || distance > to || end > out.length) throw new RangeError('match out of bounds');
    // A match may overlap what it writes.
    for (; to < end; to++) out[to] = out[to - distance]!;
  }
  return Buffer.from(out.subarray(0, to));
}

function slice(bytes: Buffer, start: number, length: number): Buffer {
  if (start + length > bytes.length) throw new RangeError('cut short');
  return bytes.subarray(start, start + length);
}

function* streamBlocks(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; ;) {
    const header = slice(bytes, at, 21);
    const [isPlain, packed, size] = [(header[8]! & 0xf0) === 0x10, header.readUInt32LE(9), header.readUInt32LE(13)];
    if (size === 0 && packed === 0) return;
    if (size > MAX_RECORD_BYTES) throw tooLarge();
    const block = slice(bytes, at + 21, packed);
    const plain = isPlain ? block : unpackBlock(block, Buffer.allocUnsafe(size));
    // The stream keeps 28 bits of the hash.
    const checksum = xxh32(STREAM_SEED, plain, 0, plain.length) & 0xfffffff;
    if (plain.length !== size || checksum !== header.readUInt32LE(17)) throw new RangeError('wrong checksum');
    yield plain;
    at += 21 + packed;
  }
}

function* frameBlocks(bytes: Buffer): Generator<Buffer> {
  if (bytes.readUInt32LE(0) !== FRAME_MAGIC) throw new RangeError('not LZ4');
  const flags = bytes.readUInt8(4);
  const room = Buffer.allocUnsafe(2 ** (8 + 2 * ((bytes.readUInt8(5) >> 4) & 7)));
  const checksum = flags & 0x10 ? 4 : 0;
  for (let at = flags & 0x08 ? 15 : 7; ;) {
    const word = bytes.readUInt32LE(at);
    if (word === 0) return;
    const block = slice(bytes, at + 4, word & 0x7fffffff);
    yield word >>> 31 ? block : unpackBlock(block, room);
    at += 4 + block.length + checksum;
  }
}

export function unpackLz4(bytes: Buffer): Buffer {
  const blocks: Buffer[] = [];
  let size = 0;
  for (const block of bytes.subarray(0, 8).equals(BLOCK_STREAM) ? streamBlocks(bytes) : frameBlocks(bytes)) {
    if ((size += block.length) > MAX_RECORD_BYTES) throw tooLarge();
    blocks.push(block);
  }
  return Buffer.concat(blocks);
}
