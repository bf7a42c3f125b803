// The values behind a call's placeholders. They are kept in memory, until the window closes.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Secrets } from '../../core/calls/secrets.ts';
import { plain } from '../labels.ts';
import { shortName, type Named } from './documents.ts';

/** A value serves one file, environment, method and place. So no other file gets it, and no edit sends it elsewhere. */
const keyOf = (env: string, { service, method }: Named, place: string) => JSON.stringify([env, service, method, place]);

export class SecretKeeper {
  /** By the file's path, which a new call keeps when it is saved. */
  readonly #files = new Map<string, Map<string, string>>();

  keep({ path }: vscode.Uri, env: string, call: Named, secrets: Secrets): void {
    const kept = this.#files.get(path) ?? new Map<string, string>();
    for (const [place, value] of Object.entries(secrets))
      this.#files.set(path, kept.set(keyOf(env, call, place), value));
  }

  holds = ({ path }: vscode.Uri) => this.#files.has(path);
  forget = ({ path }: vscode.Uri) => this.#files.delete(path);

  /** Asks for those that it lacks. Undefined if the user gives up. */
  async valuesFor(uri: vscode.Uri, env: string, call: Named & { places: string[] }): Promise<Secrets | undefined> {
    const secrets: Secrets = {};
    for (const place of call.places) {
      const value =
        this.#files.get(uri.path)?.get(keyOf(env, call, place)) ??
        (await vscode.window.showInputBox({
          title: plain(t`${shortName(call)} on ${env}`),
          prompt: plain(t`The value of ${place}. It is kept only until this window closes.`),
          password: true,
          ignoreFocusOut: true,
        }));
      if (value === undefined) return undefined;
      secrets[place] = value;
    }
    this.keep(uri, env, call, secrets);
    return secrets;
  }
}
