// Calls that go straight to providers.
import { t } from '@vscode/l10n';
import type { AddressMap } from '../../config/registry-address.ts';
import { showAddress, type Address } from '../../config/values.ts';
import { attempt, isProblem, joinProblems, type Problem } from '../../problem.ts';
import type { Call, Sender } from '../backend.ts';
import { TypedList } from '../hessian/values.ts';
import { toJson, type Read } from '../java/to-json.ts';
import { erased } from '../java/types.ts';
import type { Provider } from '../registry/provider.ts';
import { dubboProtocol } from './dubbo-protocol.ts';
import type { Invocation, Protocol } from './protocol.ts';
import { Turns } from './turns.ts';

/** How many providers are tried for a connection. They share the timeout. */
const MAX_CONNECT_TRIES = 3;
/** A frozen provider still accepts connections, and stays registered for a while. So one that failed goes last. */
const PASSED_OVER_MS = 60_000;

let triple: Protocol | undefined;
const protocolOf = async ({ protocol }: Provider): Promise<Protocol> =>
  protocol === 'dubbo' ? dubboProtocol : (triple ??= (await import('./triple.ts')).triple);

export function obstacle({ protocol, serializations, parameters }: Provider): string | undefined {
  if (protocol !== 'dubbo' && protocol !== 'tri') return t`it speaks ${protocol}, and TxLens speaks dubbo and tri`;
  if (parameters.get('ssl-enabled') === 'true') return t`it needs TLS`;
  if (parameters.get('proxy') === 'nativestub') return t`it is a protobuf service`;
  if (serializations.includes('hessian2')) return undefined;
  return t`it takes ${serializations.join(', ')}, and TxLens sends hessian2`;
}

/** $invoke takes maps in place of the service's own classes, so no API jar is needed. */
export const genericCall = ({ service, method, values, attachments, tag }: Call, timeout: number): Invocation => ({
  service,
  method: '$invoke',
  types: ['java.lang.String', '[Ljava.lang.String;', '[Ljava.lang.Object;'],
  args: [method.name, new TypedList('[string', method.parameters.map(erased)), new TypedList('[object', values)],
  attachments: { ...attachments, generic: 'true', ...(tag && { 'dubbo.tag': tag }) },
  timeout,
});

async function ableToCarry({ providers, attachments }: Call): Promise<Provider[]> {
  const refusals = (await Promise.all(providers.map(protocolOf))).map((protocol, at) =>
    protocol.refusal?.(attachments, providers[at]!),
  );
  if (refusals.every(Boolean)) throw refusals[0]!;
  return providers.filter((_, at) => !refusals[at]);
}

export class Wire {
  readonly timeout: number;
  readonly #addressMap: AddressMap;
  readonly #turns = new Turns();
  readonly #failedAt = new Map<string, number>();

  constructor(addressMap: AddressMap, timeout: number) {
    this.#addressMap = addressMap;
    this.timeout = timeout;
  }

  async prepare(call: Call): Promise<Sender> {
    const providers = Object.keys(call.attachments).length > 0 ? await ableToCarry(call) : call.providers;
    const invocation = genericCall(call, call.timeout ?? this.timeout);
    const send: Sender['send'] = async (zone, signal) => {
      const { provider, channel } = await this.connectToOne(providers, Math.min(this.timeout, invocation.timeout));
      const started = performance.now();
      const reply = await channel.call(provider, invocation, signal).catch((error: unknown) => {
        if (isProblem(error) && error.kind === 'timeout') this.#failedAt.set(showAddress(provider), Date.now());
        throw error;
      });
      const elapsedMs = Math.round(performance.now() - started);
      const classes = call.definition?.classes ?? new Map();
      const read: Read = (...part) => toJson(reply(part[0]), call.method.returns, classes, zone, ...part);
      return { provider: showAddress(provider), elapsedMs, read };
    };
    const application = providers[0]!.application ?? showAddress(providers[0]!);
    return {
      send: (zone, signal) => this.#turns.take(application, invocation.timeout, signal, () => send(zone, signal)),
    };
  }

  /** Moving on to another provider is safe only here, before anything is written. */
  async connectToOne(providers: Provider[], timeout: number) {
    const tries = this.#likeliestFirst(providers).slice(0, MAX_CONNECT_TRIES);
    const failures: Problem[] = [];
    for (const provider of tries) {
      const protocol = await protocolOf(provider);
      const channel = await attempt(protocol.connect(this.#reachable(provider), Math.ceil(timeout / tries.length)));
      if (!isProblem(channel)) return { provider, channel };
      failures.push(channel);
      this.#failedAt.set(showAddress(provider), Date.now());
    }
    throw joinProblems(failures);
  }

  #likeliestFirst(providers: Provider[]): Provider[] {
    for (const [address, time] of this.#failedAt)
      if (time < Date.now() - PASSED_OVER_MS) this.#failedAt.delete(address);
    const failedAt = (provider: Provider) => this.#failedAt.get(showAddress(provider)) ?? 0;
    return providers.toSorted((a, b) => failedAt(a) - failedAt(b));
  }

  #reachable({ host, port }: Address): Address {
    const mapped = (wanted: number) => this.#addressMap.find(([from]) => from.host === host && from.port === wanted);
    const [, to] = mapped(port) ?? mapped(0) ?? [];
    return { host: to?.host ?? host, port: to?.port || port };
  }
}
