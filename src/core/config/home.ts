import { homedir } from 'node:os';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { orUndefined, Problem } from '../problem.ts';

/** A container's user may have none. An empty HOME must not make the working folder stand in for it. */
export const userFolderIfAny = () => orUndefined(homedir) || undefined;

function userFolder(next: () => string): string {
  const folder = userFolderIfAny();
  if (folder) return folder;
  throw new Problem('config', t`This user has no home folder.`, next());
}

/** The folder for what TxLens reads and stores. */
export const homeFolder = () =>
  process.env.TXLENS_HOME ||
  join(
    userFolder(() => t`Set TXLENS_HOME to a folder that TxLens may write to.`),
    '.txlens',
  );

export const fromHome = (path: string) => path.replace(/^~(?=[/\\]|$)/, () => userFolder(() => t`Set HOME.`));
