// Secrets that can be told apart, and found again however they were encoded.
import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** What is the same in base64 wherever the text starts. */
const inBase64 = (text: string) =>
  ['', '.', '..'].map((before) =>
    Buffer.from(before + text)
      .toString('base64')
      .slice(4, -4),
  );

export class Planted {
  readonly #cores = new Map<string, string>();

  /** Each encoding changes `ending`, and only base64 changes the rest. */
  secret(place: string, ending = '+"é'): string {
    if (!this.#cores.has(place)) this.#cores.set(place, `Zq${crypto.randomUUID().replaceAll('-', 'x').slice(0, 18)}`);
    return this.#cores.get(place) + ending;
  }

  /** Each as "place in source: the text around it". */
  leaksIn(sources: Iterable<[name: string, text: string]>): string[] {
    return [...sources].flatMap(([name, text]) =>
      [...this.#cores].flatMap(([place, core]) => {
        const at = Math.max(...[core.slice(0, 12), ...inBase64(core)].map((form) => text.indexOf(form)));
        return at < 0 ? [] : `${place} in ${name}: ${JSON.stringify(text.slice(Math.max(0, at - 60), at + 30))}`;
      }),
    );
  }
}

export const filesUnder = (folder: string) =>
  globSync(join(folder, '**'))
    .filter((path) => statSync(path).isFile())
    .map((path): [string, string] => [path.slice(folder.length + 1), readFileSync(path, 'latin1')]);
