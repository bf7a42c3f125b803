// Follows names from one Java file to another.
import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { orUndefined } from '../problem.ts';
import { readSource, takingTurns, type Scan, type SourceFile } from './files.ts';
import { meanings, withoutGenerics } from './names.ts';
import type { JavaClass, JavaFile, Value } from './outline.ts';
import type { ReadJava } from './read-java.ts';

/** Constants can refer to each other in a circle. */
const MAX_CONSTANTS = 100;

export class Project {
  readonly #unread: string[];
  readonly #files: SourceFile[];
  readonly #read: ReadJava;
  readonly #byName: Map<string, SourceFile[]>;

  /** `unsaved` has the editor's text by path, which counts instead of the disk's. */
  constructor({ files, unread }: Scan, read: ReadJava, unsaved: Record<string, string> = {}) {
    const edited = Object.entries(unsaved).map(([path, text]) => [path, { path, stamp: '', text }] as const);
    this.#files = [...new Map<string, SourceFile>([...files, ...edited]).values()];
    this.#byName = Map.groupBy(this.#files, ({ path }) => basename(path));
    this.#read = read;
    this.#unread = unread;
  }

  get javaFileCount(): number {
    return this.#files.filter(({ path }) => path.endsWith('.java')).length;
  }

  /** What a search for this word may have missed, each with the reason. */
  gapsFor(word: string): string[] {
    const broken = this.#marked('.java', word).filter((file) => this.#outline(file).hasSyntaxError);
    return [...broken.map(({ path }) => `${path} (${t`syntax error`})`), ...this.#unread];
  }

  #outline(file: SourceFile): JavaFile {
    // It may have been deleted since the scan.
    return (file.outline ??= this.#read(file.text ?? orUndefined(() => readSource(file.path)) ?? ''));
  }

  #marked(extension: string, word: string): SourceFile[] {
    return this.#files.filter(({ path, text }) => path.endsWith(extension) && text?.includes(word));
  }

  xmlWith(word: string): string[] {
    return this.#marked('.xml', word).map(({ text }) => text!);
  }

  /** The classes of the files that use Seata's or Dubbo's annotations and have this word. */
  async classesWith(word: string): Promise<{ path: string; found: JavaClass }[]> {
    const turn = takingTurns();
    const all = [];
    for (const file of this.#marked('.java', word)) {
      for (const found of this.#outline(file).classes) all.push({ path: file.path, found });
      await turn();
    }
    return all;
  }

  classNamed(name: string): JavaClass | undefined {
    const outermost = name.slice(name.lastIndexOf('.') + 1).split('$')[0];
    const files = this.#byName.get(`${outermost}.java`) ?? [];
    return files
      .values()
      .flatMap((file) => this.#outline(file).classes)
      .find((known) => known.name === name);
  }

  /** The class that a name means where it is written, if the workspace has it. */
  resolve(scope: JavaClass, written: string): JavaClass | undefined {
    return meanings(scope, written)
      .values()
      .map((name) => scope.file.classes.find((known) => known.name === name) ?? this.classNamed(name))
      .find(Boolean);
  }

  /** None where only a library could tell. */
  fullName(scope: JavaClass, written: string): string | undefined {
    const [first, other] = meanings(scope, written);
    if (!other) return first;
    const inherited = () =>
      this.family(scope).members.flatMap(({ name }) => this.classNamed(`${name}$${withoutGenerics(written)}`) ?? [])[0];
    return (this.resolve(scope, written) ?? inherited())?.name;
  }

  /** A class and all that it extends or implements. `isWhole` is false if some are not in the workspace. */
  family(start: JavaClass): { members: JavaClass[]; isWhole: boolean } {
    const members = new Map([[start.name, start]]);
    let isWhole = true;
    for (const member of members.values()) {
      for (const written of [member.superclass ?? [], member.interfaces].flat()) {
        const parent = this.resolve(member, written);
        if (parent) members.set(parent.name, parent);
        else isWhole = false;
      }
    }
    return { members: [...members.values()], isWhole };
  }

  /** The classes that may declare a constant, nearest first. */
  *#owners(scope: JavaClass, path: string[], name: string): Generator<JavaClass | undefined> {
    if (path.length > 0) return yield this.resolve(scope, path.join('.'));
    for (let around: JavaClass | undefined = scope; around; around = around.outer) yield around;
    for (const ending of [`.${name}`, '.*']) {
      for (const one of scope.file.imports) {
        if (one.endsWith(ending)) yield this.resolve(scope, one.slice(0, -ending.length));
      }
    }
  }

  #constant(scope: JavaClass, written: string): { owner: JavaClass; value: Value } | undefined {
    const path = written.split('.');
    const name = path.pop()!;
    for (const named of this.#owners(scope, path, name)) {
      for (const owner of named ? this.family(named).members : []) {
        const field = owner.fields.find((one) => one.name === name);
        if (field) return { owner, value: field.value };
      }
    }
    return undefined;
  }

  /** None where a part of it is not a string that the workspace has, or was not saved as UTF-8. */
  evaluate(scope: JavaClass, value: Value = [], budget = { constants: MAX_CONSTANTS }): string | undefined {
    const texts = value.map(({ text, constant }) => {
      const found = constant && budget.constants-- > 0 && this.#constant(scope, constant);
      return found ? this.evaluate(found.owner, found.value, budget) : text;
    });
    return texts.some((text) => text === undefined || text.includes('\uFFFD')) ? undefined : texts.join('');
  }
}
