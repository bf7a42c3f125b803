// What Dubbo keeps in Nacos's configuration.
import type { Metadata } from '../registry/stores.ts';
import type { Api, Config } from './api.ts';
import { crowd, LASTING_MS, Recent } from './freshness.ts';
import { fromName, toName } from './registration.ts';

const toId = (text: string) => toName(text).replaceAll('/', '-');

/** Only signatures are in `group`. Dubbo fixes the groups of the rest. */
export function openMetadata(api: Api, group: string, checkNamespace: () => Promise<void>): Metadata {
  const texts = new Recent<string>();
  const lists = new Recent<Map<string, Config[]>>();
  const byDigest = new Recent<string>();
  const isSearch = crowd(8);

  const text = async (inGroup: string, id: string) =>
    (await texts.get(`${inGroup} ${id}`, () => api.config(toId(inGroup), toId(id)))) || undefined;

  /** By interface. These entries outlast their providers and cost Nacos a database query, so they are kept for longer. */
  function list(inGroup: string, pattern: string): Promise<Map<string, Config[]>> {
    const read = async () =>
      Map.groupBy(await api.configs(toId(inGroup), pattern), ({ dataId }) => fromName(dataId.split(':')[0]!));
    return lists.get(`${inGroup} ${pattern}`, read, LASTING_MS);
  }

  async function listedMapping(service: string): Promise<string | undefined> {
    const [entry] = (await list('mapping', '')).get(service) ?? [];
    if (!entry || entry.content) return entry?.content ?? undefined;
    // All the interfaces of one application have the same text, so one read serves them.
    return byDigest.get(entry.md5 ?? service, () => api.config('mapping', entry.dataId), LASTING_MS);
  }

  return {
    services: (application, revision) => text(revision, application),
    rule: (key) => text('dubbo', key),
    mapped: async () => [...(await list('mapping', '')).keys()],

    async definition(service, provider) {
      const id = [service, provider.version, provider.group, 'provider', provider.application].join(':');
      const found = await text(group, id);
      if (!found) await checkNamespace();
      return found;
    },

    async mapping(service) {
      const found = await ((await isSearch()) ? listedMapping(service) : text('mapping', service));
      return found?.match(/[^,\s]+/g) ?? [];
    },

    async publishers(service) {
      const entries = (await list(group, `${(await isSearch()) ? '' : `${toId(service)}:`}*:provider:*`)).get(service);
      return entries?.map(({ dataId }) => dataId.split(':provider:').at(-1)!) ?? [];
    },
  };
}
