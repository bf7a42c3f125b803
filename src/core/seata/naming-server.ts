import * as z from 'zod';
import { plainHost, showAddress } from '../config/values.ts';
import type { Endpoint } from './endpoint.ts';

const namespacesReply = z.object({ data: z.record(z.string(), z.unknown()) });

const instance = z.object({
  control: z.object({
    host: z
      .string()
      .transform(plainHost)
      .pipe(z.string().regex(/^[\w.:-]+$/)),
    port: z.int().min(1).max(65_535),
  }),
  version: z.string().nullish(),
  role: z.string().nullish(),
});

const clustersReply = z.array(
  z.object({
    clusterName: z.string(),
    vGroupMapping: z.array(z.string()).nullish(),
    unitData: z.array(z.object({ namingInstanceList: z.array(instance).nullish() })).nullish(),
  }),
);

/** A node that restarts is listed twice until its old entry expires. */
function toNodes(instances: z.output<typeof instance>[]) {
  const byUrl = new Map(instances.map((one) => [`http://${showAddress(one.control)}`, one]));
  return [...byUrl].map(([url, { version, role }]) => ({
    url,
    version: version ?? undefined,
    role: role ?? undefined,
  }));
}

/** Uses /clusters, not /clusterData, which 2.4 lacks. */
export async function readClusters(namingServer: Endpoint, signal: AbortSignal) {
  const { data } = await namingServer.get({ path: '/api/v1/naming/namespace', signal }, namespacesReply);
  const perNamespace = Object.keys(data).map(async (namespace) => {
    const query = { path: '/api/v1/naming/clusters', parameters: { namespace }, signal };
    return (await namingServer.get(query, clustersReply)).map((cluster) => ({
      namespace,
      name: cluster.clusterName,
      groups: cluster.vGroupMapping ?? [],
      nodes: toNodes((cluster.unitData ?? []).flatMap((unit) => unit.namingInstanceList ?? [])),
    }));
  });
  return (await Promise.all(perNamespace)).flat();
}
