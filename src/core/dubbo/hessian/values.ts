// Hessian 2 values. An int is a number, a long a bigint, binary a Uint8Array and an untyped list an array.

/** Only written: a double that is read is a plain number. */
export class Double {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

/** Keys and values in turn. Java's keys can be anything, and 1, 1L and "1" are three of them. */
export class HessianMap {
  readonly entries: Hessian[];

  constructor(entries: Hessian[] = []) {
    this.entries = entries;
  }

  get(key: string): Hessian | undefined {
    for (let at = 0; at < this.entries.length; at += 2) if (this.entries[at] === key) return this.entries[at + 1];
    return undefined;
  }
}

/** An instance of a Java class. Its entries are field names and values. */
export class JavaObject extends HessianMap {
  readonly type: string;

  constructor(type: string, entries: Hessian[] = []) {
    super(entries);
    this.type = type;
  }
}

/** Only written: a list that Java must build as a certain class. */
export class TypedList {
  readonly type: string;
  readonly items: Hessian[];

  constructor(type: string, items: Hessian[]) {
    this.type = type;
    this.items = items;
  }
}

export type Hessian =
  | null
  | boolean
  | number
  | bigint
  | string
  | Double
  | Date
  | Uint8Array
  | HessianMap
  | TypedList
  | Hessian[];
