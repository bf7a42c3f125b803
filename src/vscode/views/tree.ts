import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { toProblem } from '../../core/problem.ts';
import { problemNodes, toTreeItem, type Node } from './node.ts';

const PLACEHOLDER_AFTER_MS = 150;

export interface Row {
  node: Node;
  id: string;
  parent: Row | undefined;
  loaded?: Promise<Row[]>;
}

async function orProblem(load: () => Node[] | Promise<Node[]>): Promise<Node[]> {
  try {
    return await load();
  } catch (error) {
    return problemNodes(toProblem(error).toJSON());
  }
}

/** Ids keep rows expanded across a refresh. A row that a moving list shows on two pages is kept once. */
function adopt(parent: Row, nodes: Node[], earlier: Row[] = []): Row[] {
  const rows = nodes.map((node) => ({ node, parent, id: `${parent.id}/${node.key ?? node.label}` }));
  return [...new Map([...earlier, ...rows].map((row) => [row.id, row])).values()];
}

/** Draws one view. The editor asks for rows only while the view is open, so a hidden one costs nothing. */
export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  readonly #changed = new vscode.EventEmitter<Row | undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  #root: Row;
  #outdated = false;

  constructor(id: string, roots: () => Node[] | Promise<Node[]>) {
    this.#root = { node: { label: id, children: roots }, id, parent: undefined };
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, canSelectMany: true });
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const item = toTreeItem(row.node);
    item.id = row.id;
    if (row.node.more) item.command = { title: row.node.label, command: 'txlens.loadMore', arguments: [this, row] };
    return item;
  }

  getChildren(parent = this.#root): Row[] | Promise<Row[]> {
    parent.loaded ??= orProblem(() => parent.node.children?.() ?? []).then((nodes) => adopt(parent, nodes));
    if (parent !== this.#root || !this.#outdated) return parent.loaded;

    // The editor keeps showing the old rows while it waits, and they would pass for the new environment's.
    this.#outdated = false;
    const placeholder = sleep(PLACEHOLDER_AFTER_MS).then(() =>
      adopt(parent, [{ label: t`Loading…`, icon: 'loading~spin' }]),
    );
    return Promise.race([parent.loaded, placeholder]).then((shown) => {
      void parent.loaded?.then((rows) => rows !== shown && this.#changed.fire(undefined));
      return shown;
    });
  }

  refresh({ outdated = false } = {}): void {
    this.#outdated ||= outdated;
    this.#root = { ...this.#root, loaded: undefined };
    this.#changed.fire(undefined);
  }

  loadMore(row: Row): void {
    const { parent, node } = row;
    if (!parent?.loaded || !node.more) return;
    const { more } = node;
    parent.loaded = parent.loaded.then(async (rows) =>
      rows.includes(row)
        ? adopt(
            parent,
            await orProblem(more),
            rows.filter((other) => other !== row),
          )
        : rows,
    );
    this.#changed.fire(parent.parent && parent);
  }

  dispose(): void {
    this.view.dispose();
    this.#changed.dispose();
  }
}
