import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { keysSet, layerWith, read, type Layers } from './layers.ts';
import type { Network } from './network.ts';
import { showRegistry, type AddressMap, type NacosAddress } from './registry-address.ts';
import type { RegistryAddress, ZooKeeperAddress } from './registry-address.ts';

export interface AdminSettings {
  kind: 'admin';
  /** With no slash at its end. */
  url: string;
  /** As it was written. Undefined leaves it to be found out. */
  apiPrefix: string | undefined;
  network?: Network | undefined;
}

interface RegistrySettings {
  kind: 'registry';
  registry: RegistryAddress;
  /** Undefined means that the registry holds the metadata too. */
  metadata: ZooKeeperAddress | NacosAddress | undefined;
  addressMap: AddressMap;
}

export type DubboSettings = AdminSettings | RegistrySettings;

export const showDubbo = (settings: DubboSettings) =>
  settings.kind === 'admin' ? `dubbo-admin ${settings.url}` : showRegistry(settings.registry);

const serversOf = (address: ZooKeeperAddress | NacosAddress) =>
  JSON.stringify(address.kind === 'nacos' ? address.urls : address.hosts);

const attachmentKeys = (layers: Layers) => keysSet(layers).filter((key) => key.startsWith('attachment.'));

/** An attachment may be a token, so like a login it counts only beside the address. */
function dubboLayer(layers: Layers): Layers {
  const others = ['type', 'admin_api_prefix', 'registry_username', 'registry_password', 'metadata_report'];
  return layerWith(layers, ['registry', 'admin_url'], [...others, ...attachmentKeys(layers)]);
}

export type CallDefaults = ReturnType<typeof readCallDefaults>;

/** What a call gets where it says nothing itself. */
export function readCallDefaults(layers: Layers) {
  const layer = dubboLayer(layers);
  const attachments = attachmentKeys(layer).map((key): [string, string] => [
    key.slice('attachment.'.length),
    read(layer, 'attachment.NAME', key)!,
  ]);
  return {
    version: read(layers, 'version'),
    group: read(layers, 'group'),
    attachments: Object.fromEntries(attachments),
  };
}

export function readDubbo(layers: Layers, network: Network | undefined): DubboSettings | undefined {
  const layer = dubboLayer(layers);
  if (layer.length === 0) return undefined;
  const type = read(layer, 'type');
  let registry = type === 'dubbo-admin' ? undefined : read(layer, 'registry');
  if (!registry) {
    const url = read(layer, 'admin_url');
    if (url) return { kind: 'admin', url, network, apiPrefix: read(layer, 'admin_api_prefix') };
    const cause = t`type at ${layer[0]!.get('type')!.where} is dubbo-admin, and there is no admin_url.`;
    throw new Problem('config', cause, t`Put an address and its login in the same place.`);
  }
  if (type === 'nacos' && registry.kind !== 'nacos') {
    const cause = t`type at ${layer[0]!.get('type')!.where} is nacos, and the registry's address is not.`;
    throw new Problem('config', cause, t`Begin the address with nacos://.`);
  }
  let metadata = read(layer, 'metadata_report');
  if ('login' in registry) {
    const { username = registry.login?.username, password = registry.login?.password ?? '' } = {
      username: read(layer, 'registry_username'),
      password: read(layer, 'registry_password'),
    };
    registry = { ...registry, login: username ? { username, password } : undefined };
    // The registry's login goes to no other servers.
    if (metadata && serversOf(metadata) === serversOf(registry)) {
      metadata = { ...metadata, login: metadata.login ?? registry.login };
    }
  }
  if (registry.kind === 'nacos') registry = { ...registry, network };
  if (metadata?.kind === 'nacos') metadata = { ...metadata, network };
  return { kind: 'registry', registry, metadata, addressMap: read(layers, 'address_map') ?? [] };
}
