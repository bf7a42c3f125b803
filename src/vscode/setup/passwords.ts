// One secret for each environment. VS Code keeps it on the user's own machine, also in a remote window.
import type * as vscode from 'vscode';
import type { StoredPasswords } from '../../core/config/editor-settings.ts';
import { isRecord, parseOrNothing } from '../../core/text/json.ts';

const secretKey = (env: string) => `passwords/${env}`;

export async function readPasswords(secrets: vscode.SecretStorage, env: string): Promise<StoredPasswords> {
  const stored = parseOrNothing((await secrets.get(secretKey(env))) ?? '');
  return isRecord(stored) && stored.version === 1 ? (stored.passwords as StoredPasswords) : {};
}

export async function writePasswords(
  secrets: vscode.SecretStorage,
  env: string,
  passwords: StoredPasswords,
): Promise<void> {
  if (Object.keys(passwords).length === 0) await secrets.delete(secretKey(env));
  else await secrets.store(secretKey(env), JSON.stringify({ version: 1, passwords }));
}
