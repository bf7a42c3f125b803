import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { isRecord } from '../text/json.ts';

export function parseCluster(written = '') {
  const slash = written.indexOf('/');
  return { namespace: written.slice(0, Math.max(slash, 0)), cluster: written.slice(slash + 1) };
}

/** `cluster`, as NAME or NAMESPACE/NAME, says in one word what Seata's own nameSpaceDetail says in three. */
export function acceptCluster({ cluster, ...rest }: Record<string, unknown>): Record<string, unknown> {
  if (cluster === undefined || cluster === null || cluster === '') return rest;
  const { nameSpaceDetail: other } = rest;
  if (typeof cluster === 'string' && !(isRecord(other) ? Object.values(other).some(Boolean) : other))
    return { ...rest, nameSpaceDetail: parseCluster(cluster) };
  throw new Problem(
    'usage',
    t`The cluster is not named clearly.`,
    t`Pass only cluster, such as ${'"public/default"'}.`,
  );
}
