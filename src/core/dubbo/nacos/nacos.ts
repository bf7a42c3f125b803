import { t } from '@vscode/l10n';
import type { NacosAddress } from '../../config/registry-address.ts';
import { Problem } from '../../problem.ts';
import type { Metadata, Naming } from '../registry/stores.ts';

export function openNacos(_address: NacosAddress, _timeout: number): Naming & Metadata {
  const next = t`Use a zookeeper:// or nacos:// address, or a provider's own: dubbo://host:port.`;
  throw new Problem('unsupported', t`TxLens cannot find Dubbo services through ${'Nacos'}.`, next);
}
