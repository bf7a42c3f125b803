import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { toProblem, type ProblemReport } from '../../core/problem.ts';
import { problemNodes, toTreeItem, type Node } from './node.ts';

const PLACEHOLDER_AFTER_MS = 150;

type ProblemNodes = (problem: ProblemReport, isRoot: boolean) => Node[];

export interface Row {
  node: Node;
  id: string;
  parent: Row | undefined;
  loaded?: Promise<Row[]>;
}

/** The rows that a menu was opened on. There are none if the view was redrawn at that moment and lost one. */
export function rowsOfMenu(clicked?: Row | null, selected?: readonly (Row | null)[]): readonly Row[] {
  const rows = selected ?? [clicked];
  return rows.every((row) => row?.node) ? (rows as Row[]) : [];
}

/** Ids keep rows expanded across a refresh. A row that a moving list shows on two pages is kept once. */
function adopt(parent: Row, nodes: Node[], earlier: Row[] = []): Row[] {
  const rows = nodes.map((node) => ({ node, parent, id: `${parent.id}/${node.key ?? node.label}` }));
  return [...new Map([...earlier, ...rows].map((row) => [row.id, row])).values()];
}

/** Draws one view. The editor asks for rows only while the view is open, so a hidden one costs nothing. */
export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  /** The one whose selection changed last, which is the one that a key press is meant for. */
  static lastUsed: Tree | undefined;
  readonly view: vscode.TreeView<Row>;
  readonly #changed = new vscode.EventEmitter<Row | undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly #toNodes: ProblemNodes;
  /** By row id: what the user has opened or closed, and how often they asked for more. */
  readonly #isOpen = new Map<string, boolean>();
  readonly #furtherPages = new Map<string, number>();
  #root: Row;
  #outdated = false;
  /** Counts what makes a poll's rows too old to show. */
  #changes = 0;
  #isRefused = false;

  constructor(
    id: string,
    roots: () => Node[] | Promise<Node[]>,
    toNodes: ProblemNodes = (problem) => problemNodes(problem),
  ) {
    this.#root = { node: { label: id, children: roots }, id, parent: undefined };
    this.#toNodes = toNodes;
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, canSelectMany: true });
    this.view.onDidExpandElement(({ element }) => this.#isOpen.set(element.id, true));
    this.view.onDidCollapseElement(({ element }) => this.#isOpen.set(element.id, false));
    this.view.onDidChangeSelection(({ selection }) => selection.length > 0 && (Tree.lastUsed = this));
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const item = toTreeItem(row.node);
    item.id = row.id;
    if (row.node.more) item.command = { title: row.node.label, command: 'txlens.loadMore', arguments: [this, row] };
    return item;
  }

  getChildren(parent = this.#root): Row[] | Promise<Row[]> {
    const loaded = (parent.loaded ??= this.#load(parent));
    if (parent !== this.#root || !this.#outdated) return loaded;

    // The editor keeps showing the old rows while it waits, and they would pass for the new environment's.
    this.#outdated = false;
    const placeholder = sleep(PLACEHOLDER_AFTER_MS).then(() =>
      adopt(parent, [{ label: t`Loading…`, icon: 'loading~spin' }]),
    );
    return Promise.race([loaded, placeholder]).then((shown) => {
      void loaded.then((rows) => rows !== shown && this.#changed.fire(undefined));
      return shown;
    });
  }

  /** `outdated` says that the rows are now of something else, such as another environment or search. */
  refresh({ outdated = false } = {}): void {
    this.#outdated ||= outdated;
    if (outdated) this.#furtherPages.clear();
    this.#isRefused = false;
    this.#show({ ...this.#root, loaded: undefined });
  }

  /** For the Refresh button. The server is asked at once, while the editor takes its time to ask for the rows. */
  refreshNow(): void {
    this.refresh();
    if (this.view.visible) this.#root.loaded ??= this.#load(this.#root);
  }

  /** Reads behind the scenes and redraws only a change, as the editor loses track of a row while it redraws. */
  async poll(): Promise<void> {
    // A wrong password that is sent every few seconds can lock its account.
    if (this.#isRefused || !this.#root.loaded) return;
    const before = this.#changes;
    const root = { ...this.#root, loaded: undefined };
    const isSame = (await this.#describe(this.#root)) === (await this.#describe(root));
    if (!isSame && before === this.#changes) this.#show(root);
  }

  loadMore(row: Row): void {
    const { parent } = row;
    if (!parent?.loaded) return;
    this.#changes++;
    parent.loaded = parent.loaded.then((rows) => {
      if (!rows.includes(row)) return rows;
      this.#furtherPages.set(parent.id, (this.#furtherPages.get(parent.id) ?? 0) + 1);
      return this.#withNextPage(parent, rows);
    });
    this.#changed.fire(parent.parent && parent);
  }

  #show(root: Row): void {
    this.#changes++;
    this.#root = root;
    this.#changed.fire(undefined);
  }

  async #orProblem(parent: Row, load: () => Node[] | Promise<Node[]>): Promise<Node[]> {
    try {
      return await load();
    } catch (error) {
      const problem = toProblem(error).toJSON();
      this.#isRefused ||= problem.kind === 'login';
      return this.#toNodes(problem, !parent.parent);
    }
  }

  async #withNextPage(parent: Row, rows: Row[]): Promise<Row[]> {
    const more = rows.at(-1)?.node.more;
    return more ? adopt(parent, await this.#orProblem(parent, more), rows.slice(0, -1)) : rows;
  }

  async #load(parent: Row): Promise<Row[]> {
    let rows = adopt(parent, await this.#orProblem(parent, () => parent.node.children?.() ?? []));
    for (let left = this.#furtherPages.get(parent.id) ?? 0; left > 0; left--)
      rows = await this.#withNextPage(parent, rows);
    return rows;
  }

  /** All that is open under a row, as text. It loads what is not yet loaded. */
  async #describe(parent: Row): Promise<string> {
    const rows = await (parent.loaded ??= this.#load(parent));
    const open = rows.filter(({ id, node }) => node.children && (this.#isOpen.get(id) ?? node.expanded));
    const below = await Promise.all(open.map((row) => this.#describe(row)));
    return JSON.stringify(rows.map(({ node }) => node)) + below.join();
  }

  dispose(): void {
    this.view.dispose();
    this.#changed.dispose();
  }
}
