// The files and the folder that all environments share. Nothing is written to test them.
import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { isSecretKey } from '../config/lines.ts';
import { homeFolder } from '../config/home.ts';
import { readProperties } from '../config/properties.ts';
import type { Setting } from '../config/source.ts';
import { auditPath } from '../pipeline/audit.ts';
import { codeOf, Problem } from '../problem.ts';
import { shellLine } from '../text/shell.ts';
import { check, type Check } from './check.ts';

function holdsSecret([key, { value, isLiteral }]: [string, Setting]): boolean {
  const written = isLiteral ? value : value.replace(/\$\{\w+\}/g, '');
  return isSecretKey(key) ? written !== '' : /:\/\/[^\s/@:]+:[^\s@]+@|(password|secretKey|token)=[^&\s]/i.test(written);
}

/** Windows has no such modes. */
function isOpenToOthers(path: string): boolean {
  const [file, folder] = [statSync(path).mode, statSync(dirname(realpathSync(path))).mode];
  return process.platform !== 'win32' && ((file >> 2) & folder & 0o011) !== 0;
}

export const checkFile = (path: string): Promise<Check> =>
  check({ part: 'configuration', target: path }, async () => {
    const { settings, problem } = readProperties(path, { required: true });
    if (problem) throw problem;
    if (!settings.entries().some(holdsSecret) || !isOpenToOthers(path))
      return { status: 'works', found: t`Settings: ${settings.size}.` };
    const next = t`Run ${shellLine(['chmod', '600', path])}`;
    return { status: 'partly', found: t`It holds a password, and other users of this machine can read it.`, next };
  });

export const checkHome = (): Promise<Check> =>
  check({ part: 'home', target: homeFolder() }, async () => {
    // What is missing is made on first use, in the nearest folder that exists.
    const log = resolve(auditPath());
    let nearest = log;
    while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
    try {
      if (statSync(nearest).isDirectory() === (nearest === log))
        throw new Error(nearest === log ? 'EISDIR' : 'ENOTDIR');
      accessSync(nearest, constants.W_OK);
    } catch (error) {
      const next = t`Make it writable, or set TXLENS_HOME to another folder. With no audit log, no repair or write is sent.`;
      throw new Problem('config', t`Cannot write ${nearest} (${codeOf(error)}).`, next);
    }
    return { status: 'works', found: t`The audit log can be written.` };
  });
