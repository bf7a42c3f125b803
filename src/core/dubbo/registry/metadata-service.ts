// Asks a provider about itself. Its metadata service refuses $invoke, so these are plain calls.
import { t } from '@vscode/l10n';
import { showAddress, type Address } from '../../config/values.ts';
import { attempt, isProblem, Problem } from '../../problem.ts';
import { SharedReads } from '../../shared-reads.ts';
import { toJson } from '../java/to-json.ts';
import { OBJECT } from '../java/types.ts';
import { keyOf } from '../selection.ts';
import { obstacle, type Wire } from '../transport/wire.ts';
import { parseProvider, toProvider, type Provider } from './provider.ts';

export const METADATA_SERVICE = 'org.apache.dubbo.metadata.MetadataService';

/** It answers from memory, and one application that does not must not hold up a list of them all. */
const PATIENCE_MS = 2000;

/** Version 1.0.0 is served even where the registry says 2.0.0, which is the protobuf one. */
export function metadataServiceAt(
  protocol: string,
  address: Address,
  application: string | undefined,
  parameters: Iterable<[string, string]> = [],
): Provider {
  const all = new Map([...parameters, ['version', '1.0.0'], ['group', application ?? '']]);
  return toProvider(protocol, address, METADATA_SERVICE, all);
}

const questions = new WeakMap<Wire, SharedReads<unknown>>();

/** The first of the services that can be reached is asked. Equal questions that are under way share the answer. */
export function ask(wire: Wire, services: Provider[], method: string, ...args: string[]): Promise<unknown> {
  if (!questions.has(wire)) questions.set(wire, new SharedReads());
  const key = JSON.stringify([services.map((one) => [one.protocol, showAddress(one), one.group]), method, args]);
  return questions.get(wire)!.join(key, () => askOne(wire, services, method, args));
}

async function askOne(wire: Wire, services: Provider[], method: string, args: string[]): Promise<unknown> {
  const usable = services.filter((service) => !obstacle(service));
  if (usable.length === 0) {
    const cause = t`Its metadata service cannot be called: ${obstacle(services[0]!) ?? ''}.`;
    throw new Problem('unsupported', cause, t`Set its metadata-type to remote, or its register-mode to all.`);
  }
  const timeout = Math.min(wire.timeout, PATIENCE_MS);
  const { provider, channel } = await wire.connectToOne(usable, timeout);
  const types = args.map(() => 'java.lang.String');
  const invocation = { service: METADATA_SERVICE, method, types, args, attachments: {}, timeout };
  const answer = await attempt(
    channel.call(provider, invocation, undefined).then((reply) => toJson(reply(), OBJECT, new Map(), 'UTC')),
  );
  if (!isProblem(answer)) return answer;
  // Its own words say that the call may have run, which would be taken for the user's call.
  const cause = t`The metadata service at ${showAddress(provider)} failed (${answer.kind}).`;
  throw new Problem(answer.kind, cause, t`Look in the provider's log.`, answer.detail);
}

export const serviceOf = ({ parameters, path }: Provider) => parameters.get('interface') ?? path;

export async function exportedUrls(wire: Wire, metadataService: Provider): Promise<Provider[]> {
  const urls = await ask(wire, [metadataService], 'getExportedURLs');
  const providers = (Array.isArray(urls) ? urls : []).flatMap((url) => parseProvider(String(url)) ?? []);
  return providers.filter((provider) => !serviceOf(provider).startsWith(METADATA_SERVICE));
}

/** The signatures as the provider itself has them. From Dubbo 3.1 on, it keeps none. */
export async function ownDefinition(wire: Wire, metadataService: Provider, service: string, provider: Provider) {
  if (!/^(2\.7|3\.0)\./.test(provider.release ?? '')) return undefined;
  const text = await ask(wire, [metadataService], 'getServiceDefinition', keyOf(service, provider));
  return (typeof text === 'string' && text) || undefined;
}
