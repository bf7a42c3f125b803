// The declarations of a Java file. Types are as they were written, without annotations and comments.

/** The terms of a sum of strings. One that is none of these, such as a call, is empty. */
export type Value = { text?: string; constant?: string; type?: string }[];

export interface Annotation {
  name: string;
  values: Map<string, Value>;
}

interface Member {
  name: string;
  /** A method's is what it returns. */
  type: string;
  annotations: Annotation[];
}

export interface Field extends Member {
  value: Value;
}

/** Counted from 0, and in UTF-16 units, as an editor does. */
export interface Position {
  line: number;
  character: number;
}

export interface Method extends Member {
  parameters: string[];
  /** Each type variable's first bound. */
  variables: Map<string, string>;
  /** Neither static nor private, so a proxy can stand before it. */
  isProxied: boolean;
  /** Where its name is. */
  at: Position;
  firstLine: number;
  lastLine: number;
}

export interface JavaClass {
  /** As Class.getName() gives it: com.shop.Outer$Inner. */
  name: string;
  isInterface: boolean;
  annotations: Annotation[];
  variables: Map<string, string>;
  superclass: string | undefined;
  interfaces: string[];
  fields: Field[];
  methods: Method[];
  outer: JavaClass | undefined;
  file: JavaFile;
}

export interface JavaFile {
  /** The package with its last dot, or nothing. */
  prefix: string;
  /** Static ones too. Some end in `*`. */
  imports: string[];
  /** Nested ones too. */
  classes: JavaClass[];
  /** Declarations may then be missing. */
  hasSyntaxError: boolean;
}
