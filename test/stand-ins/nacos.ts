// Nacos, whose server Maven Central does not carry. nacos-stand-in.test.ts holds this to recorded replies of each release.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { httpServer, type Answer } from './listen.ts';
import type { Row } from './seata.ts';

export const releases = ['1.4.8', '2.5.5', '3.2.4'] as const;
export type Release = (typeof releases)[number];

export interface Exchange {
  name: string;
  path: string;
  /** The user whose token was sent. */
  as?: string;
  form?: string;
  status: number;
  // oxlint-disable-next-line typescript/no-explicit-any -- Nacos's own JSON
  body: any;
}

export const recordedNacos = (release: Release): Exchange[] =>
  JSON.parse(readFileSync(join(import.meta.dirname, `../recorded/nacos-${release}.json`), 'utf8')).exchanges;

export class Namespace {
  /** Hosts by `group@@name`. */
  readonly services = new Map<string, Row[]>();
  /** Texts by `group@@dataId`. */
  readonly configs = new Map<string, string>();

  register(name: string, host: Row = {}, group = 'DEFAULT_GROUP'): Row {
    const whole = { ip: '127.0.0.1', port: 20_880, healthy: true, enabled: true, metadata: {}, ...host };
    this.services.set(`${group}@@${name}`, [...(this.services.get(`${group}@@${name}`) ?? []), whole]);
    return whole;
  }

  /** A provider that registers by interface. */
  provide(service: string, host: Row = {}, group?: string): Row {
    const metadata = { protocol: 'dubbo', path: service, application: 'shop', methods: 'find', ...host.metadata };
    const name = ['providers', service.replaceAll('$', '___'), metadata.version, metadata.group].join(':');
    return this.register(name, { ...host, metadata }, group);
  }

  /** Adds lab.Service0 and so on. Each has one provider, and a method such as find0. */
  fill(count: number): void {
    for (let at = 0; at < count; at++) {
      this.provide(`lab.Service${at}`, { metadata: { application: `app${at % 100}`, methods: `find${at}` } });
    }
  }

  /** Adds what the real server held, which real providers wrote. */
  load(release: Release): void {
    for (const { name, path, body } of recordedNacos(release)) {
      const query = new URLSearchParams(path.split('?')[1]);
      const group = query.get('group') ?? query.get('groupName');
      if (name === 'config') this.configs.set(`${group}@@${query.get('dataId')}`, body.data?.content ?? textOf(body));
      for (const service of name === 'all services' ? (body.data?.pageItems ?? body) : []) {
        for (const { ip, port, enabled, metadata, valid, healthy = valid } of service.clusterMap.DEFAULT.hosts) {
          this.register(service.serviceName, { ip, port, enabled, metadata, healthy }, service.groupName);
        }
      }
    }
  }
}

const textOf = (body: unknown) => (typeof body === 'string' ? body : JSON.stringify(body));
const passwords: Record<string, string> = { nacos: 'nacos', reader: 'secret', guest: 'secret' };
const rowsOf = <T>(map: Map<string, T>) =>
  [...map].map(([key, value]) => [...key.split('@@'), value] as [group: string, name: string, value: T]);

/**
 * nacos is the administrator, reader can read every namespace and guest nothing. `guards` says which API wants a
 * login: Nacos 3 guards only `admin` by default.
 */
export async function standInNacos(owner: AsyncDisposableStack, release: Release, guards?: 'all' | 'admin') {
  const [isV1, isV3] = [release === '1.4.8', release === '3.2.4'];
  const namespaces = new Map([['dev-id', new Namespace()]]).set('public', new Namespace());
  const state = {
    /** Raising it expires every token. */
    era: 0,
    /** Answers in the server's place, where it gives an answer. */
    intercept: undefined as ((url: URL) => Answer | Promise<Answer | undefined> | undefined) | undefined,
  };
  const ok = (data: unknown): Answer => [200, isV3 ? { code: 0, message: 'success', data } : data];

  function logIn(form: URLSearchParams): Answer {
    const user = form.get('username')!;
    if (passwords[user] === form.get('password')) return [200, { accessToken: `${user}.${state.era}` }];
    if (isV3) return [403, 'User not found! Please check user exist or password is right!'];
    if (isV1) return [403, 'unknown user!'];
    return passwords[user] ? [403, 'user not found!'] : [500, `caused: User ${user} not found;`];
  }

  function refusal(path: string, authorization = ''): Answer | undefined {
    if (!guards || path === '/v1/console/namespaces' || (guards === 'admin' && !path.includes('/admin/'))) return;
    const [, user, era] = /^Bearer (\w+)\.(\d+)$/.exec(authorization) ?? [];
    const refuse = (code: number, message: string): Answer => [
      403,
      isV3 ? { code: 10_001, message: 'access denied', data: `Code: ${code}, Message: ${message}.` } : { message },
    ];
    const nobody = () => logIn(new URLSearchParams({ username: 'guest' }))[1] as string;
    if (!authorization) return refuse(401, nobody());
    if (era !== String(state.era)) return refuse(401, 'token invalid!');
    const isAllowed = user === 'nacos' || (user === 'reader' && !path.includes('/core/'));
    return isAllowed ? undefined : refuse(403, 'authorization failed!');
  }

  function catalog({ services }: Namespace, query: Row): Answer {
    const withInstances = query.withInstances === 'true';
    const pattern = new RegExp(`${query.groupNameParam ?? ''}.*@@.*${query.serviceNameParam ?? ''}`);
    const all = rowsOf(services).filter(([group, name]) => pattern.test(`${group}@@${name}`));
    const size = Number(query.pageSize);
    const start = isV1 && size >= all.length ? 0 : Math.max(0, query.pageNo - (isV1 && withInstances ? 0 : 1)) * size;
    const rows = all.slice(start, start + size).map(([groupName, name, own]) => {
      const healthyInstanceCount = own.filter((host) => host.healthy).length;
      if (!withInstances) return { name, groupName, ipCount: own.length, healthyInstanceCount };
      const hosts = own.map(({ healthy, ...host }) => ({ ...host, [isV3 ? 'healthy' : 'valid']: healthy }));
      return { serviceName: name, groupName, clusterMap: { DEFAULT: { hosts } } };
    });
    if (isV3) return ok({ totalCount: all.length, pageItems: rows });
    return ok(withInstances ? rows : { count: all.length, serviceList: rows });
  }

  function config({ configs }: Namespace, group: string, { dataId }: Row): Answer {
    if (/[^\w.:-]/.test(dataId)) {
      const data = "Param 'dataId' is illegal, illegal characters should not appear in the param.";
      if (isV1) return [500, `caused: invalid dataId : ${dataId};`];
      return [400, isV3 ? { code: 20_002, data } : `${data}\r\n`];
    }
    const content = configs.get(`${group}@@${dataId}`);
    if (content) return ok(isV3 ? { content } : content);
    return isV3 ? [200, { code: 20_004, message: 'resource not found' }] : [404, 'config data not exist\n'];
  }

  function search({ configs }: Namespace, wanted: string, { dataId: pattern, pageNo, pageSize }: Row): Answer {
    const like = new RegExp(`^${(pattern || '*').replaceAll('*', '.*')}$`);
    const all = rowsOf(configs).filter(([group, dataId]) => [group, ''].includes(wanted) && like.test(dataId));
    const pageItems = all
      .slice((pageNo - 1) * pageSize, pageNo * pageSize)
      .map(([, dataId, content]) => (isV3 ? { dataId, md5: hash('md5', content) } : { dataId, content }));
    return ok({ totalCount: all.length, pageItems });
  }

  function answer({ pathname, searchParams }: URL, authorization: string | undefined, body: string): Answer {
    const path = pathname.replace(/^\/nacos/, '');
    if (path === pathname || !path.startsWith(isV3 ? '/v3/' : '/v1/')) return [404, { error: 'Not Found' }];
    if (path.endsWith('/state')) return ok({ version: release });
    if (path.endsWith('/login')) return logIn(new URLSearchParams(body));
    const refused = refusal(path, authorization);
    if (refused) return refused;

    const query = Object.fromEntries(searchParams);
    // In v1, configuration under the tenant `public` is not the public namespace's.
    const id = query.tenant === 'public' ? '' : query.namespaceId || query.tenant || 'public';
    const namespace = namespaces.get(id) ?? new Namespace();
    const group = (isV3 ? query.groupName : query.group) ?? '';
    switch (path) {
      case '/v1/ns/catalog/services':
      case '/v3/admin/ns/service/list':
        return catalog(namespace, query);
      case '/v1/ns/instance/list':
      case '/v3/client/ns/instance/list': {
        const hosts = namespace.services.get(`${query.groupName}@@${query.serviceName}`) ?? [];
        const enabled = hosts.filter((host) => host.enabled);
        return ok(isV3 ? enabled : { hosts: enabled });
      }
      case '/v1/cs/configs':
        return (query.search ? search : config)(namespace, group, query);
      case '/v3/client/cs/config':
        return config(namespace, group, query);
      case '/v3/admin/cs/config/list':
        return search(namespace, group, query);
      case '/v1/console/namespaces':
      case '/v3/admin/core/namespace/list': {
        const data = [
          { namespace: isV3 ? 'public' : '', namespaceShowName: 'public' },
          { namespace: 'dev-id', namespaceShowName: 'Development' },
        ];
        return [200, { code: isV3 ? 0 : 200, data }];
      }
      default:
        return [404];
    }
  }

  const server = await httpServer(
    owner,
    async (url, request, body) => (await state.intercept?.(url)) ?? answer(url, request.headers.authorization, body),
  );
  return Object.assign(state, server, {
    namespaces,
    public: namespaces.get('public')!,
    dev: namespaces.get('dev-id')!,
  });
}
