import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { drawnXids, nearbyXids, type Lines } from './nearby-xids.ts';

const logs: vscode.DocumentSelector = [
  { language: 'log' },
  { pattern: '**/*.{log,out}' },
  { pattern: '**/*.{log,out}[._-]*' },
  { scheme: 'output' },
  { scheme: 'untitled', language: 'plaintext' },
];

const SCROLL_PAUSE_MS = 150;
/** With our links, the editor renews its own, which holds up the extension host for 6 ms per million characters. */
const MAX_RENEWED_CHARACTERS = 2_000_000;

const charactersInView = () =>
  vscode.window.visibleTextEditors.reduce(
    (sum, { document }) => sum + document.offsetAt(new vscode.Position(document.lineCount, 0)),
    0,
  );

const isUsable = ({ uri }: vscode.TextDocument) =>
  vscode.workspace.isTrusted || !vscode.workspace.getWorkspaceFolder(uri);

/** A fold splits the view into several ranges. */
const linesInView = (document: vscode.TextDocument): Lines[] =>
  vscode.window.visibleTextEditors
    .flatMap((editor) => (editor.document === document ? editor.visibleRanges : []))
    .map(({ start, end }) => ({ first: start.line, last: end.line }));

const isWithin = (lines: Lines, ranges: Lines[]) =>
  ranges.some(({ first, last }) => first <= lines.first && lines.last <= last);

function toLink({ xid, line, start }: { xid: string; line: number; start: number }): vscode.DocumentLink {
  const target = vscode.Uri.from({ scheme: 'command', path: 'txlens.diagnose', query: JSON.stringify([{ xid }]) });
  return { range: new vscode.Range(line, start, line, start + xid.length), target, tooltip: t`Diagnose with TxLens` };
}

/** The links follow the view. In a log that is too large for that, an xid with no link has one in its hover. */
export function linkLogs(): vscode.Disposable {
  const linked = new WeakMap<vscode.TextDocument, Lines[]>();

  function provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    if (!isUsable(document)) return [];
    const inView = linesInView(document);
    const covered: Lines[] = [];
    const links = (inView.length > 0 ? inView : [{ first: 0, last: 0 }]).flatMap((lines) => {
      if (isWithin(lines, covered)) return [];
      const { found, searched } = nearbyXids(document, lines);
      covered.push(searched);
      return found.map(toLink);
    });
    linked.set(document, covered);
    return links;
  }

  function provideHover(document: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined {
    const { line } = position;
    if (!isUsable(document) || isWithin({ first: line, last: line }, linked.get(document) ?? [])) return undefined;
    const links = drawnXids(document.lineAt(line).text).map((found) => toLink({ ...found, line }));
    const link = links.find(({ range }) => range.contains(position));
    if (!link) return undefined;
    const words = new vscode.MarkdownString(`[${link.tooltip}](${link.target!.toString()})`);
    words.isTrusted = { enabledCommands: ['txlens.diagnose'] };
    return new vscode.Hover(words, link.range);
  }

  const register = () => vscode.languages.registerDocumentLinkProvider(logs, { provideDocumentLinks });
  let registration = register();
  /** The editor asks again only when the text or the providers change. */
  function renew(): void {
    registration.dispose();
    registration = register();
  }

  let pause: NodeJS.Timeout | undefined;
  function follow({ document }: vscode.TextEditor): void {
    const covered = linked.get(document);
    if (!covered || linesInView(document).every((lines) => isWithin(lines, covered))) return;
    clearTimeout(pause);
    if (charactersInView() <= MAX_RENEWED_CHARACTERS) pause = setTimeout(renew, SCROLL_PAUSE_MS);
  }

  return vscode.Disposable.from(
    vscode.languages.registerHoverProvider(logs, { provideHover }),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => follow(textEditor)),
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach(follow)),
    vscode.workspace.onDidGrantWorkspaceTrust(renew),
    new vscode.Disposable(() => {
      clearTimeout(pause);
      registration.dispose();
    }),
  );
}
