// Triple is gRPC over HTTP/2. Its protobuf message wraps each Hessian value.
import { connect, type ClientHttp2Session, type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http2';
import { unescape } from 'node:querystring';
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { t } from '@vscode/l10n';
import { showAddress } from '../../config/values.ts';
import { Problem } from '../../problem.ts';
import { lazily, malformed, type Reply } from '../hessian/reader.ts';
import { writeHessian } from '../hessian/writer.ts';
import { isAtLeast, type Provider } from '../registry/provider.ts';
import { failedAt, thrownAt, thrownIn } from './failures.ts';
import { pool, type Link } from './link.ts';
import { hungUp, MAX_REPLY_MB, mayHaveRun, tooLarge } from './protocol.ts';
import type { Channel, Invocation, Protocol } from './protocol.ts';

/** A flag for compression, and the length. */
const PREFIX = 5;
/** HTTP/2's own 64 KB would stop a large reply again and again. */
const WINDOW = 8 * 2 ** 20;
/** The wrapper's fields, the same in a request and a reply. */
const [SERIALIZATION, VALUE, TYPE] = [1, 2, 3];

/** HTTP/2, gRPC or Triple would act on these, or drop them. */
const takenName =
  /^(grpc-|tri-|rest-service-)|-bin$|^(connection|host|te|upgrade|keep-alive|proxy-connection|http2-settings|transfer-encoding|content-(type|length|encoding)|application|remote\.application|serialization)$/;

function refusal(attachments: Record<string, string>, { release }: Provider): Problem | undefined {
  const keepsCase = !release || isAtLeast(release, '3.1.2');
  const names = Object.keys(attachments).map((name) => name.toLowerCase());
  const [name] = Object.entries(attachments).find(([key, value], at) => {
    const isHeader = /^[\w!#$%&'*+.^`|~-]+$/.test(key) && /^[ -~]*$/.test(value) && value === value.trim();
    return (
      !isHeader || (!keepsCase && key !== names[at]) || takenName.test(names[at]!) || names.indexOf(names[at]!) < at
    );
  }) ?? [undefined];
  if (name === undefined) return undefined;
  const next = t`Use a value in ASCII and a name that is no HTTP or gRPC header, in lower case before Dubbo 3.1.2. Or use a provider that speaks dubbo://.`;
  return new Problem('unsupported', t`Triple cannot carry the attachment ${name} exactly. Nothing was sent.`, next);
}

function headersOf(provider: Provider, { method, attachments, timeout }: Invocation): OutgoingHttpHeaders {
  const named = Object.entries(attachments).map(([key, value]) => [key.toLowerCase(), key, value] as const);
  const cased = named.filter(([lower, key]) => lower !== key).map(([lower, key]) => [lower, key]);
  return {
    token: provider.token,
    ...Object.fromEntries(named.map(([lower, , value]) => [lower, value])),
    ':method': 'POST',
    ':path': encodeURI(`/${provider.path}/${method}`),
    'content-type': 'application/grpc+proto',
    te: 'trailers',
    'grpc-timeout': `${timeout}m`,
    'tri-consumer-appname': 'txlens',
    'tri-service-version': provider.version,
    'tri-service-group': provider.group,
    // Headers are lower case. This gives the attachments their names back.
    'tri-header-convert': cased.length > 0 ? encodeURIComponent(JSON.stringify(Object.fromEntries(cased))) : undefined,
  };
}

function bodyOf({ types, args }: Invocation): Buffer {
  const writer = new BinaryWriter().tag(SERIALIZATION, WireType.LengthDelimited).string('hessian4');
  for (const value of args) writer.tag(VALUE, WireType.LengthDelimited).bytes(writeHessian([value]));
  for (const type of types) writer.tag(TYPE, WireType.LengthDelimited).string(type);
  const body = Buffer.concat([Buffer.alloc(PREFIX), writer.finish()]);
  body.writeUInt32BE(body.length - PREFIX, 1);
  return body;
}

function unwrap(body: Buffer): Buffer | undefined {
  const fields = new Map<number, Uint8Array>();
  try {
    if (body[0] !== 0 || body.readUInt32BE(1) !== body.length - PREFIX) throw new RangeError();
    const reader = new BinaryReader(body.subarray(PREFIX));
    while (reader.pos < reader.len) fields.set(reader.tag()[0], reader.bytes());
  } catch {
    throw malformed('not one whole gRPC message');
  }
  const serialization = new TextDecoder().decode(fields.get(SERIALIZATION));
  if (!serialization.startsWith('hessian')) throw malformed(`serialization ${serialization.slice(0, 20)}`);
  const value = fields.get(VALUE);
  return value && Buffer.from(value.buffer, value.byteOffset, value.length);
}

interface Response {
  /** With the trailers. */
  headers: IncomingHttpHeaders;
  body: Buffer;
}

function decodeReply(address: string, { headers, body }: Response): Reply {
  const status = headers['grpc-status'];
  if (status === undefined) {
    const httpStatus = String(headers[':status'] ?? 200);
    throw httpStatus === '200'
      ? hungUp(address)
      : failedAt(address, `HTTP ${httpStatus}`, body.toString('utf8', 0, 500));
  }
  if (status !== '0') {
    const said = unescape(String(headers['grpc-message'] ?? ''));
    // Before 3.2, an exception comes only as its printed stack trace.
    throw (
      (status === '2' && said.includes('\n\tat ') && thrownIn(address, said)) ||
      failedAt(address, `gRPC status ${String(status)}`, said)
    );
  }
  const bytes = unwrap(body);
  const reply = bytes?.length ? lazily(bytes) : () => null;
  // An exception arrives as a success, with this header. Dubbo 3.2 also sends it as 0 with a value.
  if (Number(headers['tri-exception-code'] ?? 0) !== 0) throw thrownAt(address, reply());
  return reply;
}

function toChannel(link: Link<ClientHttp2Session>): Channel {
  const { socket: session, name } = link;
  session.setLocalWindowSize(WINDOW);
  session.on('goaway', () => link.retire());
  return {
    async call(provider, invocation, signal) {
      const abandon = new AbortController();
      const replied = link.exchange<Response>(invocation.timeout, signal, (settle) => {
        const stream = session.request(headersOf(provider, invocation), { signal: abandon.signal });
        const headers: IncomingHttpHeaders = {};
        const chunks: Buffer[] = [];
        let size = 0;
        for (const event of ['response', 'trailers']) stream.on(event, (more: object) => Object.assign(headers, more));
        stream.on('data', (chunk: Buffer) => {
          if ((size += chunk.length) > MAX_REPLY_MB * 2 ** 20) settle(tooLarge(name));
          else chunks.push(chunk);
        });
        stream.on('error', (error) =>
          settle(mayHaveRun('unreachable', t`${name} broke off its reply.`, error.message)),
        );
        stream.on('close', () => settle({ headers, body: Buffer.concat(chunks) }));
        stream.end(bodyOf(invocation));
      });
      const reply = await replied.catch((error: unknown) => {
        abandon.abort();
        throw error;
      });
      return decodeReply(name, reply);
    },
  };
}

export const triple: Protocol = {
  refusal,
  // The provider's settings show that it speaks HTTP/2, while another one can still be tried.
  connect: pool(
    (address) =>
      connect(`http://${showAddress(address)}`, { settings: { initialWindowSize: WINDOW, enablePush: false } }),
    'remoteSettings',
    toChannel,
  ),
};
