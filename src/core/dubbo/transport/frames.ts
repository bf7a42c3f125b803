// The dubbo:// frame: da bb, flags, status, an 8-byte id, a 4-byte length, then the body.
import { MAX_REPLY_MB } from './protocol.ts';

export const REQUEST = 0x80;
export const TWO_WAY = 0x40;
export const EVENT = 0x20;
export const SERIALIZATION = 0x1f;
export const HESSIAN2 = 2;
export const OK = 20;

const MAGIC = 0xdabb;
const HEADER = 16;

export interface Frame {
  flags: number;
  status: number;
  id: bigint;
  body: Buffer;
}

export function encodeFrame({ flags, status, id, body }: Frame): Buffer {
  const header = Buffer.allocUnsafe(HEADER);
  header.writeUInt16BE(MAGIC);
  header[2] = flags;
  header[3] = status;
  header.writeBigUInt64BE(id, 4);
  header.writeUInt32BE(body.length, 12);
  return Buffer.concat([header, body]);
}

/** A frame that is too large gives its id, and its body is passed over. After 'not-dubbo', nothing can be read. */
export type Piece = Frame | { tooLarge: bigint } | 'not-dubbo';

/** Cuts a stream into frames. A large body is joined once, when all of it is there. */
export class FrameSplitter {
  #chunks: Buffer[] = [];
  /** Negative while a body is being passed over. */
  #size = 0;
  #needed = HEADER;

  *push(chunk: Buffer): Generator<Piece> {
    if (this.#size + chunk.length > 0) this.#chunks.push(this.#size < 0 ? chunk.subarray(-this.#size) : chunk);
    this.#size += chunk.length;
    while (this.#size >= this.#needed) {
      const bytes = this.#chunks.length === 1 ? this.#chunks[0]! : Buffer.concat(this.#chunks);
      this.#chunks = [bytes];
      if (bytes.readUInt16BE() !== MAGIC) return yield 'not-dubbo';
      const end = HEADER + bytes.readUInt32BE(12);
      const isTooLarge = end > MAX_REPLY_MB * 2 ** 20;
      this.#needed = end;
      if (bytes.length < end && !isTooLarge) return;

      this.#chunks = bytes.length > end ? [bytes.subarray(end)] : [];
      this.#size = bytes.length - end;
      this.#needed = HEADER;
      const id = bytes.readBigUInt64BE(4);
      yield isTooLarge
        ? { tooLarge: id }
        : { flags: bytes[2]!, status: bytes[3]!, id, body: bytes.subarray(HEADER, end) };
    }
  }
}
