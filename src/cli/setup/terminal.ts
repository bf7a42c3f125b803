import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { t } from '@vscode/l10n';
import { isProblem, Problem } from '../../core/problem.ts';
import { oneLine } from '../../core/text/data.ts';
import { sentences } from '../../core/text/sentences.ts';

export const say = (...lines: string[]) => console.log(lines.map(oneLine).join('\n'));

/** Questions on a terminal. Typing shows only while an open question waits, so a password that is typed early stays hidden. */
export class Terminal {
  readonly #left = new AbortController();
  /** Aborted by Ctrl+C or the end of input. */
  readonly signal = this.#left.signal;
  #echoes = false;
  readonly #reader = createInterface({
    input: process.stdin,
    output: Object.assign(
      new Writable({
        write: (chunk: Buffer, _encoding, done) => {
          if (this.#echoes) process.stderr.write(chunk);
          done();
        },
      }),
      { columns: process.stderr.columns },
    ),
    terminal: true,
    historySize: 0,
  })
    .on('line', () => (this.#echoes = false))
    .on('close', () => this.#left.abort());
  readonly #lines = this.#reader[Symbol.asyncIterator]();

  async #line(): Promise<string> {
    const { value } = await this.#lines.next();
    if (this.signal.aborted) process.stderr.write('\n');
    this.signal.throwIfAborted();
    return value!;
  }

  /** `start` is typed in already, to be edited. */
  async ask(question: string, start = ''): Promise<string> {
    this.signal.throwIfAborted();
    // Half a line that was typed ahead may be a password.
    this.#reader.write('', { ctrl: true, name: 'u' });
    this.#echoes = true;
    this.#reader.setPrompt(`${oneLine(question)} `);
    this.#reader.prompt();
    this.#reader.write(oneLine(start));
    try {
      return (await this.#line()).trim();
    } finally {
      if (this.#echoes && !this.signal.aborted) process.stderr.write('\n');
      this.#echoes = false;
    }
  }

  /** `goesOn` says which lines have another after them. */
  async askHidden(question: string, goesOn?: RegExp): Promise<string> {
    process.stderr.write(`${oneLine(question)} `);
    const lines = [await this.#line()];
    while (goesOn?.test(lines.at(-1)!)) lines.push(await this.#line());
    process.stderr.write('\n');
    return lines.join('\n');
  }

  /** Asks again for as long as `read` throws a problem. */
  async askFor<T>(question: string, read: (answer: string) => T, start = ''): Promise<T> {
    for (;;) {
      const answer = await this.ask(question, start);
      try {
        return read(answer);
      } catch (error) {
        if (!isProblem(error)) throw error;
        say(sentences(error.message, error.next));
      }
    }
  }

  choose<T>(choices: [label: string, value: T][]): Promise<T> {
    say(...choices.map(([label], index) => `  ${index + 1}) ${label}`));
    return this.askFor(t`Choose a number:`, (answer) => numbered(choices, answer)[1]);
  }

  confirm(question: string, usual: boolean): Promise<boolean> {
    return this.askFor(`${question} ${usual ? '[Y/n]' : '[y/N]'}`, (answer) => {
      const word = answer.normalize('NFKC');
      if (/^(|y|yes|是|n|no|否)$/i.test(word)) return word ? /^[y是]/i.test(word) : usual;
      throw new Problem('usage', t`That is not one of the answers.`, t`Type y or n.`);
    });
  }

  [Symbol.dispose](): void {
    this.#reader.close();
  }
}

export function numbered<T>(items: T[], answer: string): T {
  const item = items[Number(answer.normalize('NFKC')) - 1];
  if (item !== undefined) return item;
  throw new Problem('usage', t`That is not one of the answers.`, t`Type a number from 1 to ${items.length}.`);
}
