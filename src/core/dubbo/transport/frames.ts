// The dubbo:// frame: da bb, flags, status, an 8-byte id, a 4-byte length, then the body.

export const REQUEST = 0x80;
export const TWO_WAY = 0x40;
export const EVENT = 0x20;
export const SERIALIZATION = 0x1f;
export const HESSIAN2 = 2;
export const OK = 20;

/** Dubbo's own default is 8 MB. */
export const MAX_BODY_MB = 64;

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

/** Cuts a stream into frames. A large body is joined once, when all of it is there. */
export class FrameSplitter {
  #chunks: Buffer[] = [];
  #size = 0;
  #needed = HEADER;

  /** After 'not-dubbo' or 'too-large', the stream cannot be read further. */
  *push(chunk: Buffer): Generator<Frame | 'not-dubbo' | 'too-large'> {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    while (this.#size >= this.#needed) {
      const bytes = this.#chunks.length === 1 ? this.#chunks[0]! : Buffer.concat(this.#chunks);
      this.#chunks = [bytes];
      if (bytes.readUInt16BE() !== MAGIC) return yield 'not-dubbo';
      const end = HEADER + bytes.readUInt32BE(12);
      if (end > MAX_BODY_MB * 2 ** 20) return yield 'too-large';
      this.#needed = end;
      if (bytes.length < end) return;

      this.#chunks = bytes.length > end ? [bytes.subarray(end)] : [];
      this.#size = bytes.length - end;
      this.#needed = HEADER;
      yield { flags: bytes[2]!, status: bytes[3]!, id: bytes.readBigUInt64BE(4), body: bytes.subarray(HEADER, end) };
    }
  }
}
