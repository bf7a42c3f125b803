import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Paged } from '../../core/paging.ts';
import type { ProblemKind, ProblemReport } from '../../core/problem.ts';
import { visible } from '../../core/text/data.ts';
import { plain } from '../labels.ts';
import type { RepairTarget } from '../repair-commands.ts';
import type { Subject } from '../subject.ts';

/** One row of a tree. A view only describes rows; tree.ts draws them. */
export interface Node {
  label: string;
  /** Tells it from its siblings across refreshes, where the label does not. */
  key?: string;
  description?: string;
  tooltip?: string;
  icon?: string;
  color?: string;
  /** What the Copy command puts on the clipboard. */
  copy?: string;
  command?: { command: string; arguments?: unknown[] };
  /** The repair commands that its menu offers, and what they act on. */
  repair?: { commands: string[]; target: RepairTarget };
  subject?: Subject;
  /** A further word for the `when` of a menu. */
  state?: string | undefined;
  expanded?: boolean;
  children?: () => Node[] | Promise<Node[]>;
  /** Makes it a Load More row, which these rows replace. */
  more?: () => Promise<Node[]>;
}

export const joined = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');

export function facts(entries: [label: string, value: string | undefined][]): string {
  return entries.flatMap(([label, value]) => (value ? `${label}: ${value}` : [])).join('\n');
}

export const note = (label: string): Node => ({ label, tooltip: label, icon: 'info' });

export const gapNodes = (gaps: string[]): Node[] =>
  gaps.map((gap) => ({
    label: t`Incomplete`,
    key: gap,
    description: gap,
    tooltip: gap,
    icon: 'warning',
    color: 'list.warningForeground',
    copy: gap,
  }));

const neverPasses = new Set<ProblemKind>(['login', 'bad-reply', 'unsupported']);

function wayOutOf({ kind }: ProblemReport): Node {
  if (kind === 'config')
    return { label: t`Edit Environments`, icon: 'gear', command: { command: 'txlens.editEnvironments' } };
  return neverPasses.has(kind)
    ? { label: t`Check Connections`, icon: 'plug', command: { command: 'txlens.checkConnections' } }
    : { label: t`Try Again`, icon: 'refresh', command: { command: 'txlens.refresh' } };
}

/** A failed load never looks like an empty list: it shows the cause and a way out. */
export function problemNodes(problem: ProblemReport, wayOut = wayOutOf(problem)): Node[] {
  const { cause, next, detail } = problem;
  const whole = [cause, detail, next].filter(Boolean).join('\n');
  return [
    { label: cause, tooltip: whole, icon: 'error', color: 'list.errorForeground', copy: whole },
    { ...wayOut, description: next, tooltip: next },
  ];
}

/** The rows of a first page and, where there are more, a row that loads the next. */
export async function paged<Page extends Paged>(
  load: (pageNum: number) => Promise<Page>,
  toNodes: (page: Page) => Node[],
  whenEmpty: string,
  pageNum = 1,
): Promise<Node[]> {
  const page = await load(pageNum);
  const nodes = [...gapNodes(page.incomplete), ...toNodes(page)];
  const notices = page.notice && pageNum === 1 ? [note(page.notice)] : [];
  const shown = page.pageNum * page.pageSize;
  if (shown < page.total) {
    const more = () => paged(load, toNodes, whenEmpty, pageNum + 1);
    nodes.push({ label: t`Load More`, description: t`${shown} of ${page.total}`, icon: 'ellipsis', more });
  }
  return [...notices, ...(nodes.length > 0 || pageNum > 1 ? nodes : [note(whenEmpty)])];
}

export function toTreeItem(node: Node): vscode.TreeItem {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(plain(node.label), node.children ? (node.expanded ? Expanded : Collapsed) : None);
  item.description = node.description && plain(node.description);
  // A string, not Markdown, so that a server's text cannot become a link or a command.
  item.tooltip = node.tooltip && visible(node.tooltip);
  item.iconPath =
    node.icon && new vscode.ThemeIcon(node.icon, node.color ? new vscode.ThemeColor(node.color) : undefined);
  item.accessibilityInformation = { label: plain(joined(node.label, node.description)) };
  item.contextValue = [
    node.copy === undefined ? [] : 'copyable',
    node.subject?.kind ?? [],
    node.state ?? [],
    node.repair?.commands ?? [],
  ]
    .flat()
    .join(' ');
  item.command = node.command && { title: node.label, ...node.command };
  return item;
}
