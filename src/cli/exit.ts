import { t } from '@vscode/l10n';
import { codeOf } from '../core/problem.ts';

export const FAILED = 1;
export const WRONG_USAGE = 2;
export const PARTIAL = 3;
export const INTERRUPTED = 130;

/** What Nagios, Icinga and their relatives expect of a check. */
export const healthCodes = { ok: 0, warning: 1, critical: 2, unknown: 3 };

/** A connection attempt that we gave up on would keep the process for some seconds more. */
export function exitOnceWritten(code: number): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    // A reader such as head has seen all that it wants.
    if (codeOf(error) === 'EPIPE') process.exit(code);
    console.error(t`Cannot write ${'stdout'} (${codeOf(error)}).`);
    process.exit(code || FAILED);
  });
  process.stderr.write('', () => process.stdout.write('', () => setImmediate(() => process.exit(code))));
}
