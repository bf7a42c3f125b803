// Asks a provider about itself. Its metadata service refuses $invoke, so these are plain calls.
import { t } from '@vscode/l10n';
import type { Address } from '../../config/values.ts';
import { Problem } from '../../problem.ts';
import { toJson } from '../java/to-json.ts';
import { OBJECT } from '../java/types.ts';
import { obstacle, type Wire } from '../transport/wire.ts';
import { toProvider, type Provider } from './provider.ts';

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

/** The first of the services that can be reached is asked. */
export async function ask(wire: Wire, services: Provider[], method: string, ...args: string[]): Promise<unknown> {
  const usable = services.filter((service) => !obstacle(service));
  if (usable.length === 0) {
    const cause = t`Its metadata service cannot be called: ${obstacle(services[0]!) ?? ''}.`;
    throw new Problem('unsupported', cause, t`Set its metadata-type to remote, or its register-mode to all.`);
  }
  const timeout = Math.min(wire.timeout, PATIENCE_MS);
  const { provider, channel } = await wire.connectToOne(usable, timeout);
  const types = args.map(() => 'java.lang.String');
  const invocation = { service: METADATA_SERVICE, method, types, args, attachments: {}, timeout };
  return toJson(await channel.call(provider, invocation, undefined), OBJECT, new Map(), 'UTC');
}
