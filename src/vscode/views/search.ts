import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { plain } from '../labels.ts';
import type { Node } from './node.ts';

/** One way to narrow a view. */
export interface Choice<Filter> {
  /** What is matched, such as "Application". */
  field: string;
  value: string;
  filter: Filter;
}

interface Way<Filter> {
  command: string;
  placeholder: string;
  /** What the typed text could mean. */
  readings(text: string): Choice<Filter>[];
}

/** A view's search. It runs on the server, so it finds rows that were never loaded. */
export class Search<Filter> {
  readonly #way: Way<Filter>;
  /** Seata matches whole values only, so those seen in rows are offered, and the picker matches parts of them. */
  readonly #seen = new Map<string, Choice<Filter>>();
  #chosen: Choice<Filter> | undefined;

  constructor(way: Way<Filter>) {
    this.#way = way;
  }

  get filter(): Filter | undefined {
    return this.#chosen?.filter;
  }

  offer(choices: Choice<Filter>[]): void {
    for (const choice of choices) this.#seen.set(`${choice.field} ${choice.value}`, choice);
  }

  reset(): void {
    this.#chosen = undefined;
    this.#seen.clear();
  }

  /** The row that says a view is narrowed, and ends that. */
  nodes(): Node[] {
    if (!this.#chosen) return [];
    const command = { command: this.#way.command, arguments: ['clear'] };
    const { field, value } = this.#chosen;
    return [{ label: `${field}: ${value}`, description: t`Click to clear`, icon: 'search-stop', command }];
  }

  /** Gives whether the search changed. */
  async change(given: unknown): Promise<boolean> {
    const chosen = given === 'clear' ? undefined : await this.#ask();
    if (!chosen && given !== 'clear') return false;
    this.#chosen = chosen;
    return true;
  }

  async #ask(): Promise<Choice<Filter> | undefined> {
    const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { choice: Choice<Filter> }>();
    const fill = (typed: string) => {
      const text = typed.normalize('NFKC').trim();
      const seen = [...this.#seen.values()].filter(({ value }) => value.toLowerCase().includes(text.toLowerCase()));
      const isNew = ({ field, value }: Choice<Filter>) => !this.#seen.has(`${field} ${value}`);
      picker.items = [...seen, ...(text ? this.#way.readings(text).filter(isNew) : [])].map((choice) => ({
        choice,
        label: plain(choice.value),
        description: choice.field,
        alwaysShow: true,
      }));
    };
    // In the order given: a value that exists is a better guess than the typed part of it.
    Object.assign(picker, { placeholder: this.#way.placeholder, sortByLabel: false });
    fill('');
    try {
      return await new Promise((resolve) => {
        picker.onDidChangeValue(fill);
        picker.onDidAccept(() => resolve(picker.selectedItems[0]?.choice));
        picker.onDidHide(() => resolve(undefined));
        picker.show();
      });
    } finally {
      picker.dispose();
    }
  }
}
