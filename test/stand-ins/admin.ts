// A stand-in for either dubbo-admin. Logins, paths and pages are its own logic. A service's detail and a call's reply
// are what the real one answered to the same request.
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { httpServer, type Answer } from './listen.ts';

export type Flavor = 'java' | 'go';

interface Exchange {
  path: string;
  body?: string;
  login: 'good' | 'wrong' | 'none';
  status: number;
  type?: string;
  // oxlint-disable-next-line typescript/no-explicit-any -- each path has its own shape
  reply: any;
}

export const recorded = (flavor: Flavor): Exchange[] =>
  JSON.parse(readFileSync(new URL(`../recorded/admin-${flavor}.json`, import.meta.url), 'utf8')).exchanges;

const accounts = {
  java: { username: 'root', password: 'root' },
  go: { username: 'admin', password: 'lab-password' },
};

const json = (status: number, body: unknown): Answer => [status, body, { 'content-type': 'application/json' }];
const success = (data: unknown) => json(200, { code: 'Success', message: 'success', data });
const unauthorized = (message: string) => json(401, { code: 'Unauthorized', message, data: null });

/** `generated` adds that many services, which have no detail. */
export async function standInAdmin(
  owner: AsyncDisposableStack,
  flavor: Flavor,
  { context = '', generated = 0, meshes = ['lab'] } = {},
) {
  const exchanges = recorded(flavor).filter(({ login }) => login === 'good');
  const repliesTo = (start: string) => exchanges.filter(({ path }) => path.startsWith(start)).map(({ reply }) => reply);
  const many = Array.from({ length: generated }, (_, index) => `many.Service${index}`);
  const account = accounts[flavor];
  const isAccount = (name: string | null, password: string | null) =>
    name === account.username && password === account.password;

  function replay(path: string, body: string): Answer {
    if (body) admin.calls.push(body);
    const found = exchanges.find((one) => one.path === path && (one.body ?? '') === body);
    if (!found) return json(501, { message: `The real admin was never sent ${path} ${body}` });
    return [found.status, found.reply, found.type ? { 'content-type': found.type } : {}];
  }

  function java({ pathname, search, searchParams: query }: URL, { headers }: IncomingMessage, body: string): Answer {
    const path = /^\/api\/dev(\/(?:user\/login|services?|service\/[^/]+|test))$/.exec(pathname)?.[1];
    if (!path) return json(404, { status: 404, error: 'Not Found' });
    if (path === '/user/login')
      return isAccount(query.get('userName'), query.get('password')) ? json(200, admin.token) : [401];
    if (headers.authorization !== admin.token) return [headers.authorization ? 401 : 403];
    if (path === '/services') return json(200, [...repliesTo('/api/dev/services')[0], ...many]);
    if (path !== '/service') {
      // Without this, a String and a number come with the same type.
      if (body && !headers.accept?.startsWith('text/plain')) return [406];
      return replay(pathname + search, body);
    }
    const rows = [
      ...repliesTo('/api/dev/service?').flatMap(({ content }) => content),
      ...many.map((service) => ({ service, appName: 'generator' })),
    ];
    const size = Math.min(Number(query.get('size') ?? 20), 2000);
    return json(200, {
      content: rows.slice(size * Number(query.get('page'))).slice(0, size),
      totalElements: rows.length,
    });
  }

  function go({ pathname, search, searchParams: query }: URL, { headers }: IncomingMessage, body: string): Answer {
    const path = /^\/api\/v1(\/.*)/.exec(pathname)?.[1];
    if (!path) return json(404, { error: 'not found' });
    const cookie = `session=${admin.token}`;
    if (path === '/auth/login') {
      const form = new URLSearchParams(body);
      if (!isAccount(form.get('user'), form.get('password')))
        return unauthorized('username or password is not correct!');
      const [status, reply, type] = success(true);
      return [status, reply, { ...type, 'set-cookie': `${cookie}; Path=/; Max-Age=3600; HttpOnly; SameSite=Lax` }];
    }
    if (!headers.cookie?.split('; ').includes(cookie)) return unauthorized('no access, please login');
    if (path === '/meshes') return success(meshes.map((id) => ({ id, name: id, type: 'zookeeper' })));

    function page(rows: unknown[]): Answer {
      const [pageOffset, pageSize] = [Number(query.get('pageOffset')), Number(query.get('pageSize') ?? 15)];
      const list = rows.slice(pageOffset, pageOffset + pageSize);
      return success({ list, pageInfo: { total: rows.length, pageSize, pageOffset } });
    }
    const more = many.map((key) => ({ serviceName: key, version: '', group: '' }));
    const rowsAt = (start: string) => repliesTo(start)[0]?.data.list ?? [];
    if (path === '/service/search') return page([...rowsAt(pathname), ...more]);
    if (path === '/application/search')
      return page([...rowsAt(pathname), ...(generated ? [{ appName: 'generator' }] : [])]);
    if (path !== '/application/service/form') return replay(pathname + search, body);
    return page(query.get('appName') === 'generator' ? more : rowsAt(`${pathname}?appName=${query.get('appName')}&`));
  }

  const server = await httpServer(owner, async (url, request, body) => {
    const instead = await admin.intercept?.(url, request);
    if (instead) return instead;
    const inside = url.pathname.startsWith(`${context}/`) ? url.pathname.slice(context.length) : '/elsewhere';
    return { java, go }[flavor](new URL(inside + url.search, url), request, body);
  });
  const admin = {
    ...server,
    account,
    /** Another value ends every login. */
    token: `token-${crypto.randomUUID()}`,
    /** What the snippet gives in a browser that is logged in. */
    pasted: (): string =>
      JSON.stringify(
        flavor === 'java'
          ? { cookie: '', authorization: admin.token }
          : { cookie: `session=${admin.token}`, authorization: null },
      ),
    /** The body of each call. */
    calls: [] as string[],
    /** Answers in the admin's place, as a gateway does. */
    intercept: undefined as ((url: URL, request: IncomingMessage) => Answer | Promise<Answer> | undefined) | undefined,
  };
  return admin;
}
