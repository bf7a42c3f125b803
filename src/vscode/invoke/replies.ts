// Replies, as read-only documents that live in memory.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { plain } from '../labels.ts';
import { REPLY_SCHEME } from './documents.ts';

/** The folder gives it its language, and `owner` tells two calls of one name apart. */
export const replyUri = (title: string, owner: string) =>
  vscode.Uri.from({ scheme: REPLY_SCHEME, path: `/dubbo-reply/${plain(title).replaceAll('/', '_')}`, query: owner });

export class Replies implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly #owned = vscode.Disposable.from(
    this.#changed,
    vscode.workspace.registerTextDocumentContentProvider(REPLY_SCHEME, {
      onDidChange: this.#changed.event,
      provideTextDocumentContent: (uri) =>
        this.#texts.get(String(uri)) ?? `// ${t`Replies are not kept. Run the call again.`}`,
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#texts.delete(String(uri))),
  );

  set(uri: vscode.Uri, text: string): void {
    this.#texts.set(String(uri), text);
    this.#changed.fire(uri);
  }

  async show(uri: vscode.Uri, text: string, viewColumn: vscode.ViewColumn): Promise<void> {
    this.set(uri, text);
    await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: true });
  }

  dispose(): void {
    this.#owned.dispose();
  }
}
