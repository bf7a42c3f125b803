// What a provider that was reached says when a call goes wrong.
import { t } from '@vscode/l10n';
import { Problem } from '../../problem.ts';
import { HessianMap, JavaObject, type Hessian } from '../hessian/values.ts';

const FRAMES_SHOWN = 5;

const textOf = (value: Hessian | undefined) => (typeof value === 'string' ? value : undefined);

const isOwnFrame = (line: string) =>
  /^at (?!(org\.apache|com\.alibaba)\.dubbo\.|java\.|jdk\.|sun\.|io\.netty\.|org\.springframework\.|\S+DubboWrap).*\)$/.test(
    line,
  );

/** A generic call wraps what was thrown in a GenericException, which keeps the real class and message in fields. */
function describe(thrown: Hessian): string {
  if (!(thrown instanceof HessianMap)) return textOf(thrown) ?? '';
  const type = textOf(thrown.get('exceptionClass')) ?? (thrown instanceof JavaObject ? thrown.type : 'Exception');
  const message = textOf(thrown.get('exceptionMessage')) ?? textOf(thrown.get('detailMessage'))?.split('\n', 1)[0];
  // Its own message is the real exception's printed stack trace.
  const trace = (textOf(thrown.get('detailMessage')) ?? '').split(/\r?\n/).map((line) => line.trim());
  const causes = trace.filter((line) => line.startsWith('Caused by: '));
  const head = message ? `${type}: ${message}` : type;
  return [head, ...trace.filter(isOwnFrame).slice(0, FRAMES_SHOWN), ...causes].join('\n');
}

export function thrownAt(address: string, thrown: Hessian): Problem {
  const next = t`The provider was reached. Check the arguments against this exception.`;
  return new Problem('exception', t`The call threw an exception at ${address}.`, next, describe(thrown));
}

/** For text that begins with an exception's class and message, as a printed stack trace does. */
export function thrownIn(address: string, printed: string): Problem | undefined {
  const [, type, message = null] =
    /^([\p{L}\d_$]+(?:\.[\p{L}\d_$]+)+)(?:: (.*?))?(?=\r?\n(?:\1|\tat )|$)/su.exec(printed) ?? [];
  // With no frames, an exception of Dubbo's own says only that the call did not get through.
  if (!type || (!printed.includes('\n\tat ') && /\.dubbo\.|\.ExecutionException$/.test(type))) return undefined;
  return thrownAt(
    address,
    new HessianMap(['exceptionClass', type, 'exceptionMessage', message, 'detailMessage', printed]),
  );
}

/** A failure in Dubbo itself. `said` is often a whole stack trace. */
export function failedAt(address: string, status: string, said: Hessian | undefined): Problem {
  const lines = (textOf(said) ?? '').split(/\r?\n/).filter((line) => !/^\s*(at |\.\.\. |$)/.test(line));
  const cause = t`The provider at ${address} failed with ${status}. The call may have run.`;
  const next = t`Check the method and its types, and look in the provider's log.`;
  return new Problem('server', cause, next, [...new Set(lines)].join('\n'));
}
