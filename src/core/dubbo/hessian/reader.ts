// Reads Hessian 2 (hessian.caucho.com/doc/hessian-serialization.html). hessian.test.ts shows why hessian.js does not.
import { t } from '@vscode/l10n';
import { Problem } from '../../problem.ts';
import { HessianMap, JavaObject, type Hessian } from './values.ts';

export const MAX_DEPTH = 256;
export const MAX_VALUES = 5_000_000;
const END = 0x5a;

export function malformed(what: string): Problem {
  const next = t`The call may have run. Check that the address is a Dubbo provider that uses hessian2.`;
  return new Problem('bad-reply', t`The provider's reply is not valid Hessian 2 (${what}).`, next);
}

export function tooDeep(): Problem {
  const cause = t`The reply is nested over ${MAX_DEPTH} levels deep. The call did run.`;
  return new Problem('limit', cause, t`Use a method that returns less.`);
}

export function tooMany(): Problem {
  const cause = t`The reply has over ${MAX_VALUES} values. The call did run.`;
  return new Problem('limit', cause, t`Use a method that returns less.`);
}

const isStringCode = (code: number) => code < 0x20 || (code >= 0x30 && code <= 0x33) || code === 0x52 || code === 0x53;

/** What is kept refers to something that was passed over. */
class NeedsAll extends Error {}

export class HessianReader {
  readonly #bytes: Buffer;
  readonly #mostItems: number;
  /** Undefined stands for a container that was passed over. */
  readonly #references: (Hessian | undefined)[] = [];
  readonly #types: string[] = [];
  readonly #classes: { type: string; fields: string[] }[] = [];
  #at = 0;
  #depth = 0;
  #kept = 0;
  #isPassing = false;
  #latin1: string | undefined;

  /** Past `mostItems`, a list keeps its length and has holes. */
  constructor(bytes: Buffer, mostItems = Infinity) {
    this.#bytes = bytes;
    this.#mostItems = mostItems;
  }

  read(): Hessian {
    // One byte can stand for a hundred in memory. A map's keys are counted here too, so there is room for twice as many.
    if (this.#references.length > MAX_VALUES || (!this.#isPassing && ++this.#kept > 2 * MAX_VALUES)) throw tooMany();
    let code = this.#byte();
    for (; code === 0x43; code = this.#byte()) this.#defineClass();
    if (isStringCode(code)) return this.#string(code);
    if (code >= 0x80) return this.#compactNumber(code);
    if (code >= 0x60 && code <= 0x6f) return this.#object(code - 0x60);
    if (code >= 0x78) return this.#list(code - 0x78);
    if (code >= 0x70) return (this.#type(), this.#list(code - 0x70));
    if (code >= 0x38 && code <= 0x3f) return BigInt(((code - 0x3c) << 16) + this.#uint16());
    if (code <= 0x37 || code === 0x41 || code === 0x42) return this.#binary(code);
    return this.#tagged(code);
  }

  #tagged(code: number): Hessian {
    const bytes = this.#bytes;
    switch (code) {
      case 0x4e:
        return null;
      case 0x54:
        return true;
      case 0x46:
        return false;
      case 0x49:
        return bytes.readInt32BE(this.#take(4));
      case 0x59:
        return BigInt(bytes.readInt32BE(this.#take(4)));
      case 0x4c:
        return bytes.readBigInt64BE(this.#take(8));
      case 0x5b:
        return 0;
      case 0x5c:
        return 1;
      case 0x5d:
        return bytes.readInt8(this.#take(1));
      case 0x5e:
        return bytes.readInt16BE(this.#take(2));
      case 0x5f:
        // The specification says a float, but Java writes thousandths, and only where this product is exact.
        return 0.001 * bytes.readInt32BE(this.#take(4));
      case 0x44:
        return bytes.readDoubleBE(this.#take(8));
      case 0x4a:
        return new Date(Number(bytes.readBigInt64BE(this.#take(8))));
      case 0x4b:
        return new Date(bytes.readInt32BE(this.#take(4)) * 60_000);
      case 0x48:
        return this.#map();
      case 0x4d:
        return (this.#type(), this.#map());
      case 0x55:
        return (this.#type(), this.#list());
      case 0x56:
        return (this.#type(), this.#list(this.#count()));
      case 0x57:
        return this.#list();
      case 0x58:
        return this.#list(this.#count());
      case 0x4f:
        return this.#object(this.#count());
      case 0x51:
        return this.#known(this.#references, this.#count()) ?? this.#passedOver();
      default:
        throw malformed(`code 0x${code.toString(16)} at byte ${this.#at - 1}`);
    }
  }

  #passedOver(): null {
    if (this.#isPassing) return null;
    throw new NeedsAll();
  }

  /** Moves past some bytes and gives where they start. */
  #take(length: number): number {
    const start = this.#at;
    if ((this.#at += length) > this.#bytes.length) throw malformed('cut short');
    return start;
  }

  #byte(): number {
    return this.#bytes[this.#take(1)]!;
  }

  #uint16(): number {
    return this.#bytes.readUInt16BE(this.#take(2));
  }

  #compactNumber(code: number): number | bigint {
    if (code <= 0xbf) return code - 0x90;
    if (code <= 0xcf) return ((code - 0xc8) << 8) + this.#byte();
    if (code <= 0xd7) return ((code - 0xd4) << 16) + this.#uint16();
    return BigInt(code <= 0xef ? code - 0xe0 : ((code - 0xf8) << 8) + this.#byte());
  }

  #count(code = this.#byte()): number {
    const count = code === 0x49 ? this.#tagged(code) : code >= 0x80 && this.#compactNumber(code);
    if (typeof count !== 'number' || count < 0) throw malformed(`no count at byte ${this.#at - 1}`);
    return count;
  }

  #known<T>(items: T[], index: number): T {
    if (index >= items.length) throw malformed(`unknown reference ${index}`);
    return items[index]!;
  }

  #string(first = this.#byte()): string {
    let text = '';
    let code = first;
    for (; code === 0x52; code = this.#byte()) text += this.#characters(this.#uint16());
    if (!isStringCode(code)) throw malformed(`no text at byte ${this.#at - 1}`);
    const length = code < 0x20 ? code : code === 0x53 ? this.#uint16() : ((code - 0x30) << 8) + this.#byte();
    return text + this.#characters(length);
  }

  /** The length counts UTF-16 units, and Java encodes each half of a surrogate pair by itself. So this is not UTF-8. */
  #characters(length: number): string {
    const bytes = this.#bytes;
    const start = this.#take(length);
    let ascii = start;
    while (ascii < this.#at && bytes[ascii]! < 0x80) ascii++;
    // Slicing one string spares a native call for each of many short ones.
    const head = (this.#latin1 ??= bytes.toString('latin1')).slice(start, ascii);
    if (head.length === length) return head;

    this.#at = ascii;
    const units: number[] = [];
    while (units.length < length - head.length) {
      const lead = this.#byte();
      if (lead < 0x80) units.push(lead);
      else if ((lead & 0xe0) === 0xc0) units.push(((lead & 0x1f) << 6) | (this.#byte() & 0x3f));
      else if ((lead & 0xf0) === 0xe0)
        units.push(((lead & 0x0f) << 12) | ((this.#byte() & 0x3f) << 6) | (this.#byte() & 0x3f));
      else throw malformed(`bad text at byte ${this.#at - 1}`);
    }
    return head + String.fromCharCode(...units);
  }

  #binary(first: number): Buffer {
    const chunks: Buffer[] = [];
    for (let code = first; ; code = this.#byte()) {
      let length: number;
      if (code === 0x41 || code === 0x42) length = this.#uint16();
      else if (code >= 0x20 && code <= 0x2f) length = code - 0x20;
      else if (code >= 0x34 && code <= 0x37) length = ((code - 0x34) << 8) + this.#byte();
      else throw malformed(`no bytes at byte ${this.#at - 1}`);
      chunks.push(this.#bytes.subarray(this.#take(length), this.#at));
      if (code !== 0x41) return Buffer.concat(chunks);
    }
  }

  /** The class of a list or a map means nothing in JSON, but it takes a number that a later one refers to. */
  #type(): void {
    const code = this.#byte();
    if (isStringCode(code)) this.#types.push(this.#string(code));
    else this.#known(this.#types, this.#count(code));
  }

  #defineClass(): void {
    const type = this.#string();
    const fields: string[] = [];
    for (let left = this.#count(); left > 0; left--) fields.push(this.#string());
    this.#classes.push({ type, fields });
  }

  /** A container is registered before its content is read, as the content may refer back to it. */
  #enter<T extends Hessian>(container: T): T {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
    this.#references.push(this.#isPassing ? undefined : container);
    return container;
  }

  #atEnd(): boolean {
    return this.#bytes[this.#at] === END && Boolean(++this.#at);
  }

  #list(length?: number): Hessian[] {
    const items = this.#enter<Hessian[]>([]);
    const wasPassing = this.#isPassing;
    let count = 0;
    for (; length === undefined ? !this.#atEnd() : count < length; count++) {
      this.#isPassing = wasPassing || count >= this.#mostItems;
      if (this.#isPassing && this.#depth === 1 && length !== undefined) {
        // Nothing comes after the outermost list, so its rest need not be read. Each item has a byte at least.
        this.#take(length - count);
        count = length;
        break;
      }
      const item = this.read();
      if (!this.#isPassing) items.push(item);
    }
    if (this.#isPassing && !wasPassing) items.length = count;
    this.#isPassing = wasPassing;
    this.#depth--;
    return items;
  }

  #add(map: HessianMap, key: Hessian, value: Hessian): void {
    if (!this.#isPassing) map.entries.push(key, value);
  }

  #map(): HessianMap {
    const map = this.#enter(new HessianMap());
    while (!this.#atEnd()) this.#add(map, this.read(), this.read());
    this.#depth--;
    return map;
  }

  #object(index: number): JavaObject {
    const { type, fields } = this.#known(this.#classes, index);
    const object = this.#enter(new JavaObject(type));
    for (const field of fields) this.#add(object, field, this.read());
    this.#depth--;
    return object;
  }
}

/** A reply that is read when, and as far as, it is needed. Lists may have holes past `mostItems`. */
export type Reply = (mostItems?: number) => Hessian;

/** Enough for most first and second looks, so that the bytes are read once. */
const FEWEST_KEPT = 128;

/** Keeping all of a large reply costs the garbage collector more than reading it does. `skip` values come first. */
export function lazily(bytes: Buffer, skip = 0): Reply {
  let kept = { mostItems: 0, value: null as Hessian };
  return function read(wanted = Infinity) {
    if (wanted <= kept.mostItems) return kept.value;
    const mostItems = Math.max(wanted, FEWEST_KEPT);
    const reader = new HessianReader(bytes, mostItems);
    try {
      for (let left = skip; left > 0; left--) reader.read();
      kept = { mostItems, value: reader.read() };
      return kept.value;
    } catch (error) {
      if (error instanceof NeedsAll) return read();
      throw error;
    }
  };
}
