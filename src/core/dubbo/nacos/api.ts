// The reads that TxLens makes in one namespace, with the same results from the v1 and the v3 API.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { HttpReply } from '../../http.ts';
import { Problem } from '../../problem.ts';
import { parseOrNothing } from '../../text/json.ts';
import type { Cluster } from './cluster.ts';
import type { Query, Server } from './server.ts';

const MOST_PAGES = 1000;
const NO_SUCH_CONFIG = 20_004;

const v3 = <T>(data: z.ZodType<T>) => z.object({ code: z.literal(0), data }).transform((reply) => reply.data);
const page = <T>(item: z.ZodType<T>) => z.object({ pageItems: z.array(item) }).transform((one) => one.pageItems);

const hosts = z.object({ hosts: z.array(z.unknown()) }).transform((one) => one.hosts);
const counts = z.object({ name: z.string(), groupName: z.string(), ipCount: z.int(), healthyInstanceCount: z.int() });
const service = z
  .object({ serviceName: z.string(), groupName: z.string(), clusterMap: z.record(z.string(), hosts) })
  .transform(({ serviceName: name, groupName, clusterMap }) => ({
    name,
    groupName,
    hosts: Object.values(clusterMap).flat(),
  }));
/** v1 lists the content, and v3 its digest. */
const config = z.object({ dataId: z.string(), content: z.string().nullish(), md5: z.string().nullish() });
const namespaces = z
  .object({ data: z.array(z.object({ namespace: z.string(), namespaceShowName: z.string().nullish() })) })
  .transform((reply) => reply.data);

export type Counts = z.infer<typeof counts>;
export type Config = z.infer<typeof config>;
export interface Service {
  name: string;
  /** Each is checked later, so that a bad one hides no other. */
  hosts: unknown[];
}

const replies = {
  1: {
    counts: z.object({ serviceList: z.array(counts) }).transform((reply) => reply.serviceList),
    services: z.array(service),
    hosts,
    configs: page(config),
  },
  3: {
    counts: v3(page(counts)),
    services: v3(page(service)),
    hosts: v3(z.array(z.unknown())),
    configs: v3(page(config)),
  },
};
const v3Content = z.union([
  v3(z.object({ content: z.string() })).transform(({ content }) => content),
  z.object({ code: z.literal(NO_SUCH_CONFIG) }).transform(() => ''),
]);

const as =
  <T>(schema: z.ZodType<T>) =>
  ({ status, text }: HttpReply) =>
    status === 200 ? schema.safeParse(parseOrNothing(text)).data : undefined;

/** The server takes a filter as a regular expression, and finds it anywhere in a name. */
const asFilter = (text: string) => /[\w.:-]+/.exec(text)?.[0] ?? '';

/** Reads pages until one is short. `idOf` drops the rows that come twice. */
async function allPages<T>(read: (pageNo: number) => Promise<T[]>, size: number, idOf: (row: T) => string, first = 1) {
  const found = new Map<string, T>();
  for (let pageNo = first; pageNo < MOST_PAGES; pageNo++) {
    const [rows, before] = [await read(pageNo), found.size];
    for (const row of rows) found.set(idOf(row), row);
    // Nacos 1 gives a list of exactly one page again for each page number.
    if (rows.length < size || (pageNo > 1 && found.size === before)) return [...found.values()];
  }
  throw new Problem('limit', t`Nacos lists over ${MOST_PAGES * size} entries.`, t`Use a smaller namespace or group.`);
}

export class Api {
  readonly #cluster: Cluster;
  readonly #namespace: string;

  constructor(cluster: Cluster, namespace = 'public') {
    this.#cluster = cluster;
    this.#namespace = namespace;
  }

  /** Every service of the group, or with none, of the namespace. */
  counts(group: string): Promise<Counts[]> {
    return this.#cluster.use((server) => this.#catalog(server, replies[server.api].counts, group));
  }

  /** Those whose names contain `part`, and perhaps more. Only this list has disabled instances and true health. */
  services(group: string, part = ''): Promise<Service[]> {
    return this.#cluster.use((server) => this.#catalog(server, replies[server.api].services, group, part));
  }

  /** As a consumer sees them, which needs no right to list. */
  hosts(groupName: string, serviceName: string): Promise<unknown[]> {
    return this.#cluster.use((server) => {
      const path = server.api === 3 ? '/v3/client/ns/instance/list' : '/v1/ns/instance/list';
      const parameters = { namespaceId: this.#namespace, groupName, serviceName };
      return server.get({ path, parameters }, as(replies[server.api].hosts), () => this.#cannotList(server));
    });
  }

  /** Empty if there is none. Nacos keeps no empty text. */
  config(group: string, dataId: string): Promise<string> {
    return this.#cluster.use((server) => {
      const read = (reply: HttpReply) => {
        // Nothing can have been stored under a name that the server refuses.
        if ([400, 500].includes(reply.status) && /[^\w.:-]|.{256}/.test(dataId)) return '';
        if (server.api === 3) return as(v3Content)(reply);
        if (reply.status === 404 && reply.text.includes('config data not exist')) return '';
        return reply.status === 200 ? reply.text : undefined;
      };
      const path = server.api === 3 ? '/v3/client/cs/config' : '/v1/cs/configs';
      return this.#readConfig(server, { path, parameters: { dataId } }, group, read);
    });
  }

  /** `*` in the data id stands for anything, and so does an empty group. */
  configs(group: string, dataId: string): Promise<Config[]> {
    const pageSize = 500;
    return this.#cluster.use((server) => {
      const path = server.api === 3 ? '/v3/admin/cs/config/list' : '/v1/cs/configs';
      const read = (pageNo: number) => {
        const parameters = { search: 'blur', dataId, pageNo, pageSize };
        return this.#readConfig(server, { path, parameters }, group, as(replies[server.api].configs));
      };
      return allPages(read, pageSize, (row) => row.dataId);
    });
  }

  /** Nacos 3 shows them to an administrator only. */
  namespaces(): Promise<z.infer<typeof namespaces>> {
    return this.#cluster.use((server) => {
      const path = server.api === 3 ? '/v3/admin/core/namespace/list' : '/v1/console/namespaces';
      return server.get({ path }, as(namespaces), () => this.#cannotList(server));
    });
  }

  #cannotList({ url }: Server): string {
    return t`${url} does not allow listing the services of the namespace ${this.#namespace}.`;
  }

  async #catalog<T extends { name: string; groupName: string }>(
    server: Server,
    schema: z.ZodType<T[]>,
    group: string,
    part?: string,
  ): Promise<T[]> {
    const withInstances = part !== undefined;
    // A change between two pages can hide a row, so the names come in one page as far as that is sensible.
    const pageSize = withInstances ? 1000 : 50_000;
    const path = server.api === 3 ? '/v3/admin/ns/service/list' : '/v1/ns/catalog/services';
    const filters = { groupNameParam: asFilter(group), serviceNameParam: asFilter(part ?? '') };
    const read = (pageNo: number) => {
      const parameters = { namespaceId: this.#namespace, ...filters, withInstances, pageNo, pageSize };
      return server.get({ path, parameters }, as(schema), () => this.#cannotList(server));
    };
    // Nacos 1 counts these pages from 0. Nacos 2 takes 0 as 1.
    const first = withInstances && server.api === 1 ? 0 : 1;
    const rows = await allPages(read, pageSize, (row) => `${row.groupName}@@${row.name}`, first);
    return rows.filter((row) => !group || row.groupName === group);
  }

  #readConfig<T>(server: Server, query: Query, group: string, read: (reply: HttpReply) => T | undefined): Promise<T> {
    const namespace = this.#namespace;
    // In v1, the public namespace has no name for configuration.
    const place: Query['parameters'] =
      server.api === 3
        ? { namespaceId: namespace, groupName: group }
        : { tenant: namespace === 'public' ? '' : namespace, group };
    const denied = () =>
      'search' in query.parameters!
        ? t`${server.url} does not allow listing the configuration of the namespace ${namespace}.`
        : t`${server.url} does not allow reading the configuration of the namespace ${namespace}.`;
    return server.get({ ...query, parameters: { ...place, ...query.parameters } }, read, denied);
  }
}
