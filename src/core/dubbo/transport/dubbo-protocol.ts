// The bodies of a call over dubbo://.
import { showAddress } from '../../config/values.ts';
import { HessianReader, lazily, malformed, type Reply } from '../hessian/reader.ts';
import { HessianMap } from '../hessian/values.ts';
import { writeHessian } from '../hessian/writer.ts';
import type { Provider } from '../registry/provider.ts';
import { Connection } from './connection.ts';
import { failedAt, thrownAt } from './failures.ts';
import { HESSIAN2, OK, SERIALIZATION, type Frame } from './frames.ts';
import type { Invocation, Protocol } from './protocol.ts';

const PROTOCOL_VERSION = '2.0.2';

const descriptorOf = (type: string) => (type.startsWith('[') ? type : `L${type};`).replaceAll('.', '/');

export function encodeCall(provider: Provider, { service, method, types, args, attachments, timeout }: Invocation) {
  const { path, version = '0.0.0', group, token } = provider;
  const own = { path, interface: service, version, group, timeout: String(timeout) };
  const all = Object.entries({ token, 'remote.application': 'txlens', ...attachments, ...own });
  return writeHessian([
    PROTOCOL_VERSION,
    path,
    version,
    method,
    types.map(descriptorOf).join(''),
    ...args,
    new HessianMap(all.flatMap(([key, value]) => (value === undefined ? [] : [key, value]))),
  ]);
}

function decodeReply(address: string, { flags, status, body }: Frame): Reply {
  const isHessian = (flags & SERIALIZATION) === HESSIAN2;
  const reader = new HessianReader(body);
  // Dubbo 3.2 says in fastjson2 that it lacks a service. After a few bytes, that is plain text.
  if (status !== OK)
    throw failedAt(
      address,
      `Dubbo status ${status}`,
      isHessian ? reader.read() : /[a-z][\w.]{8}.*/is.exec(body.toString())?.[0],
    );
  if (!isHessian) throw malformed(`serialization ${flags & SERIALIZATION}`);
  // 0 is an exception, 1 a value and 2 null. Three more means that attachments follow.
  const kind = reader.read();
  if (kind === 1 || kind === 4) return lazily(body, 1);
  if (kind === 2 || kind === 5) return () => null;
  if (kind !== 0 && kind !== 3) throw malformed('kind of reply');
  throw thrownAt(address, reader.read());
}

export const dubboProtocol: Protocol = {
  async connect(address, timeout) {
    const connection = await Connection.to(address, timeout);
    return {
      call: async (provider, invocation, signal) =>
        decodeReply(
          showAddress(address),
          await connection.request(encodeCall(provider, invocation), invocation.timeout, signal),
        ),
    };
  },
};
