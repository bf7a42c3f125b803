// How a client starts this very program with no PATH, from any folder.
import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isSea } from 'node:sea';
import { t } from '@vscode/l10n';
import { orUndefined, Problem } from '../../core/problem.ts';
import type { Launch } from '../../mcp/client-configuration.ts';
import { language } from '../locale.ts';

/** Homebrew, snap and Scoop delete a version's folder after an upgrade, and keep a link to the current one. */
const lastingLinks: [RegExp, string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/(\/snap\/[^/]+)\/\d+\//, '$1/current/'],
  [/(\\scoop\\apps\\[^\\]+)\\[^\\]+\\/i, '$1\\current\\'],
];

/** Other links are resolved: fnm's last only as long as one shell. */
export function lastingPath(program: string): string {
  const real = realpathSync.native(program);
  const links = lastingLinks.map(([versioned, link]) => real.replace(versioned, link));
  return links.find((link) => link !== real && orUndefined(() => realpathSync.native(link)) === real) ?? real;
}

function ownScript(): string {
  const script = lastingPath(join(import.meta.dirname, 'cli.js'));
  if (!/[\\/](_npx|dlx)[\\/]/.test(script)) return script;
  const cause = t`This copy of TxLens is in a package manager's cache, which may be emptied at any time.`;
  throw new Problem('usage', cause, t`Install it with npm install --global, then run txlens install.`);
}

export function ownLaunch({ editor, configFile }: { editor: boolean; configFile: string | undefined }): Launch {
  const options = editor ? ['--editor'] : configFile === undefined ? [] : ['--config', resolve(configFile)];
  const { TXLENS_HOME } = process.env;
  return {
    command: lastingPath(process.execPath),
    args: [...(isSea() ? [] : [ownScript()]), 'mcp', ...options],
    env: {
      ...(TXLENS_HOME && { TXLENS_HOME: resolve(TXLENS_HOME) }),
      // A desktop app sets no locale, and the approval page should speak the user's language.
      ...(language === 'zh-cn' && { LC_MESSAGES: 'zh_CN.UTF-8' }),
    },
  };
}
