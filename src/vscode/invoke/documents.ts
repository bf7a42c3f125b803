// Which documents are calls, and how a new one is opened.
import * as vscode from 'vscode';
import { simpleName } from '../../core/dubbo/java/types.ts';
import { methodName, parseKey } from '../../core/dubbo/service-key.ts';

const LANGUAGE = 'dubbo-call';
const FOLDER = 'dubbo-calls';
export const REPLY_SCHEME = 'txlens-reply';
export const ENDING = '.dubbo.json';
export const FILES = `**/*${ENDING}`;

/** By name too, for a user who has given every .json file another language. */
export const CALLS = ['file', 'untitled'].flatMap((scheme) => [
  { scheme, language: LANGUAGE },
  { scheme, pattern: FILES },
]);

export const isCall = (document: vscode.TextDocument) => vscode.languages.match(CALLS, document) > 0;

/** In an untrusted workspace only a new call is used, as that is the user's own. */
export const mayUse = (document: vscode.TextDocument) => vscode.workspace.isTrusted || document.isUntitled;

export interface Named {
  service: string;
  method: string;
}

/** Such as OrderService.getOrder. It is fit for a file's name, whatever a server or a file said. */
export const shortName = ({ service, method }: Named) =>
  `${simpleName(parseKey(service).service)}.${methodName(method)}`.replace(/[^\p{L}\d_.-]/gu, '_').slice(0, 100);

async function unusedName(folder: vscode.Uri, name: string): Promise<vscode.Uri> {
  for (let count = 1; ; count++) {
    const file = vscode.Uri.joinPath(folder, FOLDER, `${name}${count > 1 ? `-${count}` : ''}${ENDING}`);
    const isOpen = vscode.workspace.textDocuments.some(({ uri }) => uri.path === file.path);
    if (!isOpen && !(await vscode.workspace.fs.stat(file).then(Boolean, () => false))) return file;
  }
}

/** Nothing is written until the user saves it, which then needs no dialog. */
export async function openDraft(call: Named, text: string): Promise<void> {
  const { workspace, window } = vscode;
  const source = window.activeTextEditor?.document.uri;
  const folder = (source && workspace.getWorkspaceFolder(source)) ?? workspace.workspaceFolders?.[0];
  const document = await (folder
    ? workspace.openTextDocument((await unusedName(folder.uri, shortName(call))).with({ scheme: 'untitled' }))
    : workspace.openTextDocument({ language: LANGUAGE }));
  // Not over the reply, which has the next column.
  const isInReply = source?.scheme === REPLY_SCHEME;
  const editor = await window.showTextDocument(document, isInReply ? vscode.ViewColumn.One : undefined);
  await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
  const firstArgument = /"args": \[\s*/.exec(document.getText());
  const cursor = document.positionAt(firstArgument ? firstArgument.index + firstArgument[0].length : 0);
  editor.selection = new vscode.Selection(cursor, cursor);
}

export const rangeOf = (document: vscode.TextDocument, { offset, length }: { offset: number; length: number }) =>
  new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
