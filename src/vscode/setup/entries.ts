// Trying a connection before it is saved, and saving it.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Keys, StoredPasswords } from '../../core/config/editor-settings.ts';
import type { Check } from '../../core/setup/check.ts';
import type { Entry } from '../../core/setup/draft.ts';
import { addressIn, networkOf, ofTheTrial, passwordOf, trialOf } from '../../core/setup/trial.ts';
import { withoutCredentials } from '../../core/text/redact.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { setUserKeys } from '../settings.ts';
import { writePasswords } from './passwords.ts';

/** VS Code shows only three notifications in quick succession, so progress for quick tries would hide the outcome. */
const SLOW_MS = 500;

/** `env` is the environment that the entry is for, if that is known. */
export async function tryEntry(
  { engine, configuration }: Editor,
  entry: Entry,
  env: string | undefined,
): Promise<Check[]> {
  const title = plain(t`Connecting to ${withoutCredentials(addressIn(entry)).split('?')[0]!}`);
  const network = env === undefined ? {} : networkOf(configuration.current().layersOf(env));
  const trying = engine.call('trySettings', trialOf({ ...network, ...entry.keys }, passwordOf(entry)));
  const place = { location: vscode.ProgressLocation.Notification, title };
  const slow = setTimeout(() => void vscode.window.withProgress(place, () => trying.catch(() => {})), SLOW_MS);
  const { checks } = await trying.finally(() => clearTimeout(slow));
  return ofTheTrial(checks);
}

/** The settings go first. If VS Code cannot write them, the old passwords are still there for the old addresses. */
export async function saveEnvironment(
  { context, engine }: Editor,
  name: string,
  keys: Keys | undefined,
  passwords: StoredPasswords,
): Promise<void> {
  await setUserKeys(name, keys);
  await writePasswords(context.secrets, name, passwords);
  // The events of these changes may come after the caller's next call.
  engine.reconfigure();
}
