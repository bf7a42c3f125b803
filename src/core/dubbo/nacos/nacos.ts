import { t } from '@vscode/l10n';
import { showRegistry, type NacosAddress } from '../../config/registry-address.ts';
import { attempt, isProblem, Problem } from '../../problem.ts';
import type { Metadata, Naming } from '../registry/stores.ts';
import { Api } from './api.ts';
import { Cluster } from './cluster.ts';
import { Recent, LASTING_MS } from './freshness.ts';
import { openMetadata } from './metadata.ts';
import { openNaming } from './naming.ts';

/** Nacos answers for a namespace that does not exist as it does for an empty one. */
async function requireNamespace(api: Api, wanted: string, label: string): Promise<void> {
  const all = await attempt(api.namespaces());
  if (!isProblem(all) && all.some(({ namespace }) => namespace === wanted)) return;
  // Clients can write to a namespace that nobody has created.
  if ((await api.counts('')).length > 0 || (await api.configs('', '')).length > 0) return;
  if (isProblem(all)) {
    const next = t`Check that the address has the namespace's id, not its name. Nacos 3 lists namespaces for an administrator only.`;
    throw new Problem('not-found', t`The namespace of ${label} is empty or does not exist.`, next);
  }
  const id = all.find(({ namespaceShowName }) => namespaceShowName === wanted)?.namespace;
  const ids = all.map(({ namespace }) => namespace || 'public').join(', ');
  if (id) {
    throw new Problem(
      'config',
      t`${wanted} is the name of a namespace in Nacos, not its id.`,
      t`Write namespace=${id} in the address.`,
    );
  }
  throw new Problem('config', t`The namespace of ${label} does not exist.`, t`Choose from: ${ids}.`);
}

export function openNacos(address: NacosAddress, timeout: number): Naming & Metadata {
  const { namespace, group } = address;
  const api = new Api(new Cluster(address, timeout), namespace);
  const namingGroup = group ?? 'DEFAULT_GROUP';
  // With the defaults spelt out, an empty answer says where it looked.
  const label = showRegistry({ ...address, namespace: namespace ?? 'public', group: namingGroup });
  const checks = new Recent<void>();
  const checkNamespace = async () => {
    if (namespace) await checks.get('', () => requireNamespace(api, namespace, label), LASTING_MS);
  };
  return {
    label,
    ...openNaming(api, namingGroup, checkNamespace),
    ...openMetadata(api, group ?? 'dubbo', checkNamespace),
  };
}
