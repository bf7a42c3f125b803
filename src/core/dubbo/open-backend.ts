import { t } from '@vscode/l10n';
import type { DubboSettings } from '../config/dubbo-settings.ts';
import type { Environment } from '../config/environment.ts';
import type { NacosAddress, ZooKeeperAddress } from '../config/registry-address.ts';
import { Problem } from '../problem.ts';
import type { Backend, Directory } from './backend.ts';
import { openDirect } from './registry/direct.ts';
import { openDirectory } from './registry/directory.ts';
import { obstacle, Wire } from './transport/wire.ts';

const openStore = async (address: ZooKeeperAddress | NacosAddress, timeout: number) =>
  address.kind === 'nacos'
    ? (await import('./nacos/nacos.ts')).openNacos(address, timeout)
    : (await import('./registry/zookeeper.ts')).openZooKeeper(address, timeout);

export async function openBackend(env: Environment, settings: DubboSettings): Promise<Backend> {
  if (settings.kind === 'admin') return (await import('./admin/admin.ts')).openAdmin(env, settings);
  const { registry } = settings;
  if (registry.kind === 'unsupported') {
    const next = t`Use a zookeeper:// or nacos:// address, or a provider's own: dubbo://host:port.`;
    throw new Problem('unsupported', t`TxLens cannot find Dubbo services through ${registry.what}.`, next);
  }
  const wire = new Wire(settings.addressMap, env.timeout);
  const metadata = settings.metadata && (await openStore(settings.metadata, env.timeout));
  let directory: Directory;
  if (registry.kind === 'direct') {
    directory = openDirect(registry, metadata, wire);
  } else {
    const store = await openStore(registry, env.timeout);
    directory = openDirectory(store, metadata ?? store, wire);
  }
  return { ...directory, obstacle, prepare: (call) => wire.prepare(call) };
}
