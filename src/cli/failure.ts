// How a command shows a problem to a person, and which exit code that gives.
import { t } from '@vscode/l10n';
import type { ProblemReport } from '../core/problem.ts';
import { FAILED, INTERRUPTED, WRONG_USAGE } from './exit.ts';
import { indented, prose } from './people/layout.ts';

export function showProblem({ cause, detail, next }: ProblemReport, stream: NodeJS.WriteStream): string[] {
  return [
    prose(cause, { style: 'bad', stream }),
    ...(detail?.split(/\r?\n/).map((line) => indented(line.replaceAll('\t', '  '))) ?? []),
    prose(t`Next: ${next}`, { stream }),
  ];
}

export const printProblem = (problem: ProblemReport) => console.error(showProblem(problem, process.stderr).join('\n'));

export const exitCodeOf = ({ kind }: Pick<ProblemReport, 'kind'>) =>
  kind === 'usage' ? WRONG_USAGE : kind === 'cancelled' ? INTERRUPTED : FAILED;
