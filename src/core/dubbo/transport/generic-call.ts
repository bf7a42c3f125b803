// The bodies of a generic call ($invoke) over dubbo://.
import { t } from '@vscode/l10n';
import { showAddress } from '../../config/values.ts';
import { Problem } from '../../problem.ts';
import { HessianReader, malformed } from '../hessian/reader.ts';
import { HessianMap, JavaObject, TypedList, type Hessian } from '../hessian/values.ts';
import { writeHessian } from '../hessian/writer.ts';
import type { Bound } from '../java/overloads.ts';
import { erased } from '../java/types.ts';
import type { Provider } from '../registry/provider.ts';
import { HESSIAN2, OK, SERIALIZATION, type Frame } from './frames.ts';

const PROTOCOL_VERSION = '2.0.2';
const INVOKE_DESCRIPTOR = 'Ljava/lang/String;[Ljava/lang/String;[Ljava/lang/Object;';
const FRAMES_SHOWN = 5;

export function encodeCall(service: string, provider: Provider, { method, values }: Bound, timeout: number): Buffer {
  const { path, version = '0.0.0', group, token } = provider;
  const attachments = {
    path,
    interface: service,
    version,
    group,
    token,
    generic: 'true',
    timeout: String(timeout),
    'remote.application': 'txlens',
  };
  return writeHessian([
    PROTOCOL_VERSION,
    path,
    version,
    '$invoke',
    INVOKE_DESCRIPTOR,
    method.name,
    new TypedList('[string', method.parameters.map(erased)),
    new TypedList('[object', values),
    new HessianMap(Object.entries(attachments).flatMap(([key, value]) => (value === undefined ? [] : [key, value]))),
  ]);
}

const textOf = (value: Hessian | undefined) => (typeof value === 'string' ? value : undefined);

/** A generic call wraps what was thrown in a GenericException, which keeps the real class and message in fields. */
function describeException(thrown: Hessian): string {
  if (!(thrown instanceof HessianMap)) return textOf(thrown) ?? '';
  const type = textOf(thrown.get('exceptionClass')) ?? (thrown instanceof JavaObject ? thrown.type : 'Exception');
  const message = textOf(thrown.get('exceptionMessage')) ?? textOf(thrown.get('detailMessage'))?.split('\n', 1)[0];
  // Its own message is the real exception's printed stack trace.
  const trace = (textOf(thrown.get('detailMessage')) ?? '').split(/\r?\n/).map((line) => line.trim());
  const isOwnFrame = (line: string) =>
    /^at (?!(org\.apache|com\.alibaba)\.dubbo\.|java\.|jdk\.|sun\.|\S+DubboWrap)/.test(line);
  const causes = trace.filter((line) => line.startsWith('Caused by: '));
  return [message ? `${type}: ${message}` : type, ...trace.filter(isOwnFrame).slice(0, FRAMES_SHOWN), ...causes].join(
    '\n',
  );
}

export function decodeReply(provider: Provider, { flags, status, body }: Frame): Hessian {
  const address = showAddress(provider);
  if ((flags & SERIALIZATION) !== HESSIAN2) throw malformed(`serialization ${flags & SERIALIZATION}`);
  const reader = new HessianReader(body);
  if (status !== OK) {
    const cause = t`The provider at ${address} failed with Dubbo status ${status}. The call may have run.`;
    const lines = (textOf(reader.read()) ?? '').split(/\r?\n/).filter((line) => !/^\s*(at |\.\.\. |$)/.test(line));
    const next = t`Check the method and its types, and look in the provider's log.`;
    throw new Problem('server', cause, next, [...new Set(lines)].join('\n'));
  }
  // 0 is an exception, 1 a value and 2 null. Three more means that attachments follow.
  const kind = reader.read();
  if (kind === 1 || kind === 4) return reader.read();
  if (kind === 2 || kind === 5) return null;
  if (kind !== 0 && kind !== 3) throw malformed('kind of reply');
  const next = t`The provider was reached. Check the arguments against this exception.`;
  throw new Problem('exception', t`The call threw an exception at ${address}.`, next, describeException(reader.read()));
}
