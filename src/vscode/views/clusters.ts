import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import type { ClusterChoice } from '../../core/seata/seata.ts';
import type { ResultOf } from '../../worker/tools.ts';
import type { Run } from '../engine.ts';
import { gapNodes, joined, note, type Node } from './node.ts';

type Cluster = ResultOf<'getTCNameSpaces'>['clusters'][number];

function clusterNode({ cluster, vGroups, nodes }: Cluster): Node {
  const children = nodes.map(({ url, version, role, problem }) => ({
    label: url.replace(/^http:\/\//, ''),
    description: problem ?? joined(version && `Seata ${version}`, role),
    tooltip: problem,
    icon: problem ? 'error' : role === 'store' ? 'database' : 'server',
    color: problem && 'list.errorForeground',
    copy: url,
  }));
  return {
    label: cluster,
    description: vGroups.join(', '),
    icon: 'type-hierarchy',
    expanded: true,
    children: () => (children.length > 0 ? children : [note(t`No coordinator is running.`)]),
  };
}

export async function clusterNodes(run: Run): Promise<Node[]> {
  const { clusters, incomplete } = await run('getTCNameSpaces', {});
  const namespaces = [...Map.groupBy(clusters, ({ namespace }) => namespace)].map(([namespace, members]) => ({
    label: namespace,
    icon: 'symbol-namespace',
    expanded: true,
    children: () => members.map(clusterNode),
  }));
  return [...gapNodes(incomplete), ...namespaces];
}

/** A cluster, as the rows in it need to know it. */
export interface Place {
  nameSpaceDetail: ClusterChoice;
  hasRepairApi: boolean;
}

export const placeOf = ({ namespace, cluster, hasRepairApi }: Cluster): Place => ({
  nameSpaceDetail: { namespace, cluster },
  hasRepairApi,
});

/** The only cluster that the last look found. */
let likely: Place | undefined;

/** The rows of the only cluster, or a level with a row for each cluster. */
export async function perCluster(run: Run, load: (place: Place) => Promise<Node[]>): Promise<Node[]> {
  // It is nearly always the same again, so its rows are asked for meanwhile.
  const early = likely && { place: likely, rows: load(likely) };
  early?.rows.catch(() => {});
  const { clusters, incomplete } = await run('getTCNameSpaces', {});
  const places = clusters.map(placeOf);
  likely = places.length === 1 ? places[0] : undefined;
  const rows = likely
    ? await (early && isDeepStrictEqual(early.place, likely) ? early.rows : load(likely))
    : places.map((place) => ({
        label: `${place.nameSpaceDetail.namespace}/${place.nameSpaceDetail.cluster}`,
        icon: 'type-hierarchy',
        expanded: true,
        children: () => load(place),
      }));
  return [...gapNodes(incomplete), ...rows];
}
