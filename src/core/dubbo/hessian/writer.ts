// Writes Hessian 2. Every reader takes the long forms, so the compact ones are used only for text.
import { Double, HessianMap, JavaObject, TypedList, type Hessian } from './values.ts';

const CHUNK = 0x8000;

class Writer {
  bytes = Buffer.allocUnsafe(1024);
  at = 0;
  readonly #classes = new Map<string, number>();

  write(value: Hessian): void {
    if (value === null) this.#code(0x4e);
    else if (typeof value === 'boolean') this.#code(value ? 0x54 : 0x46);
    else if (typeof value === 'string') this.#string(value);
    else if (typeof value === 'number') this.at = this.#code(0x49, 4).writeInt32BE(value, this.at);
    else if (typeof value === 'bigint') this.at = this.#code(0x4c, 8).writeBigInt64BE(value, this.at);
    else if (value instanceof Double) this.at = this.#code(0x44, 8).writeDoubleBE(value.value, this.at);
    else if (value instanceof Date) this.at = this.#code(0x4a, 8).writeBigInt64BE(BigInt(value.getTime()), this.at);
    else if (value instanceof Uint8Array) this.#binary(value);
    else if (value instanceof JavaObject) this.#object(value);
    else if (value instanceof HessianMap) this.#sequence(0x48, value.entries).#code(0x5a);
    else if (value instanceof TypedList) this.#sequence(0x56, [value.type, value.items.length, ...value.items]);
    else this.#sequence(0x58, [value.length, ...value]);
  }

  /** Writes one byte, makes room for more, and gives the buffer, which may be a new one. */
  #code(code: number, room = 0): Buffer {
    const needed = this.at + 1 + room;
    if (needed > this.bytes.length) this.bytes = Buffer.concat([this.bytes], Math.max(needed, this.bytes.length * 2));
    this.bytes[this.at++] = code;
    return this.bytes;
  }

  #sequence(code: number, values: Hessian[]): this {
    this.#code(code);
    for (const value of values) this.write(value);
    return this;
  }

  #string(text: string): void {
    let start = 0;
    do {
      const length = Math.min(CHUNK, text.length - start);
      const last = start + length === text.length;
      if (last && length < 0x20) this.#code(length, length * 3);
      else this.at = this.#code(last ? 0x53 : 0x52, 2 + length * 3).writeUInt16BE(length, this.at);
      // Java reads UTF-16 units one at a time, so an emoji goes as two of three bytes each, not as UTF-8.
      for (const end = start + length; start < end; start++) this.#unit(text.charCodeAt(start));
    } while (start < text.length);
  }

  #unit(unit: number): void {
    const { bytes } = this;
    if (unit < 0x80) {
      bytes[this.at++] = unit;
      return;
    }
    if (unit < 0x800) {
      bytes[this.at++] = 0xc0 | (unit >> 6);
    } else {
      bytes[this.at++] = 0xe0 | (unit >> 12);
      bytes[this.at++] = 0x80 | ((unit >> 6) & 0x3f);
    }
    bytes[this.at++] = 0x80 | (unit & 0x3f);
  }

  #binary(data: Uint8Array): void {
    let start = 0;
    do {
      const chunk = data.subarray(start, (start += CHUNK));
      this.at = this.#code(start < data.length ? 0x41 : 0x42, 2 + chunk.length).writeUInt16BE(chunk.length, this.at);
      this.bytes.set(chunk, this.at);
      this.at += chunk.length;
    } while (start < data.length);
  }

  #object({ type, entries }: JavaObject): void {
    const fields = entries.filter((_, index) => index % 2 === 0);
    const definition = [type, fields.length, ...fields];
    const key = JSON.stringify(definition);
    if (!this.#classes.has(key)) this.#sequence(0x43, definition).#classes.set(key, this.#classes.size);
    this.#sequence(0x4f, [this.#classes.get(key)!, ...entries.filter((_, index) => index % 2 === 1)]);
  }
}

export function writeHessian(values: Hessian[]): Buffer {
  const writer = new Writer();
  for (const value of values) writer.write(value);
  return writer.bytes.subarray(0, writer.at);
}
