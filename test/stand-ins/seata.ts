// Seata 2.4 and later, which Maven Central does not carry. stand-in.test.ts holds this to recorded replies of 2.6,
// faults included.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { httpServer, type Answer } from './listen.ts';

export interface Exchange {
  name: string;
  via: 'tc' | 'namingserver';
  request: { method: string; path: string; headers?: Record<string, string>; body?: string };
  response: { status: number; body: string };
}

export function recorded(name: string): Exchange[] {
  return JSON.parse(readFileSync(join(import.meta.dirname, `../recorded/${name}.json`), 'utf8')).exchanges;
}

// oxlint-disable-next-line typescript/no-explicit-any -- rows are Seata's own JSON
export type Row = Record<string, any>;

export interface Store {
  kind: 'db' | 'file';
  transactions: Row[];
  locks: Row[];
  /** The repairs that have arrived. */
  repairs?: string[];
  /** What a repair does and answers. Without it, each reports success and does nothing. */
  onRepair?: (url: URL) => Answer | Promise<Answer>;
}

/** importStock is running with two locks, createOrder failed to roll back, and useCoupon is retrying. */
export function recordedStore(kind: Store['kind']): Store {
  const rows = (name: string) =>
    JSON.parse(recorded(`queries-${kind}`).find((one) => one.name === name)!.response.body).data;
  return { kind, transactions: rows('sessions with branches'), locks: rows('locks') };
}

const success = { code: '200', message: 'success', success: true };
const seconds = (milliseconds: number | string) => Math.floor(Number(milliseconds) / 1000);

function query({ kind, transactions, locks }: Store, table: string, parameters: URLSearchParams): Answer {
  const given = (name: string) => parameters.get(name) || undefined;
  const [pageNum, pageSize] = [Number(given('pageNum')), Number(given('pageSize'))];
  if (parameters.getAll('status').length > 1 || !/^\d*$/.test(given('status') ?? '')) return [400];
  if (parameters.values().some((value) => value.includes('<script>'))) return [400];
  if (!pageNum || !pageSize || (kind === 'db' && (pageSize > 100 || pageNum > 999))) return [500];

  const matches = (row: Row, name: string) => {
    const wanted = given(name);
    if (wanted === undefined) return true;
    if (kind === 'db' || name === 'status') return String(row[name]) === wanted;
    return (name.endsWith('Id') && name !== 'applicationId' && !/^\d+$/.test(wanted)) || row[name].includes(wanted);
  };
  const inTime = (time: number) => {
    const sign = kind === 'db' ? 1 : -1;
    const [start, end] = [given('timeStart'), given('timeEnd')];
    return (
      (!start || sign * (seconds(time) - seconds(start)) >= 0) && (!end || sign * (seconds(end) - seconds(time)) >= 0)
    );
  };
  const beginOf = (lock: Row) => transactions.find(({ xid }) => xid === lock.xid)?.beginTime;

  const rows =
    table === 'globalSession'
      ? transactions
          .filter((row) => ['xid', 'applicationId', 'status', 'transactionName'].every((name) => matches(row, name)))
          .filter((row) => inTime(row.beginTime))
          .filter((row) => kind === 'db' || !given('vgroup') || row.transactionServiceGroup === given('vgroup'))
      : locks
          .filter((row) => ['xid', 'tableName', 'transactionId', 'branchId'].every((name) => matches(row, name)))
          .filter((row) => !(given('timeStart') || given('timeEnd')) || inTime(row.gmtCreate ?? beginOf(row)));
  const bare = table === 'globalSession' && kind === 'db' && given('withBranch') !== 'true';
  const page = rows.slice((pageNum - 1) * pageSize, pageNum * pageSize);
  const data = bare ? page.map((row) => ({ ...row, branchSessionVOs: null })) : page;
  const total = rows.length;
  return [200, { ...success, pageSize, pageNum, currPage: pageNum, total, pages: Math.ceil(total / pageSize), data }];
}

function coordinatorAnswer(store: Store, url: URL, method?: string): Answer | Promise<Answer> {
  if (url.pathname === '/health') return [200, '"ok"'];
  const [, table] = /^\/api\/v1\/console\/(globalSession|globalLock)\/query$/.exec(url.pathname) ?? [];
  if (table) return query(store, table, url.searchParams);
  if (!/^\/api\/v1\/console\/\w+\/(?!query)/.test(url.pathname)) return [404];
  // As on the real server, any method repairs.
  (store.repairs ??= []).push(`${method} ${url.pathname}${url.search}`);
  return store.onRepair?.(url) ?? [200, { ...success, data: null }];
}

export async function standInCoordinator(owner: AsyncDisposableStack, store: Store, port?: number) {
  return { store, ...(await httpServer(owner, (url, { method }) => coordinatorAnswer(store, url, method), port)) };
}

export interface StandInCluster {
  vGroups?: string[];
  /** A dead node stays listed until its heartbeat is missed. */
  nodes: { store: Store; host: string; port: number; dead?: boolean }[];
}

const reasons: Record<number, string> = { 401: 'Unauthorized', 404: 'Not Found', 500: 'Internal Server Error' };

function clusterReply(name: string, { vGroups = [], nodes }: StandInCluster) {
  const unitData = nodes.map(({ host, port }) => ({
    namingInstanceList: [{ control: { host, port }, role: 'MEMBER', version: '2.6.0-SNAPSHOT' }],
  }));
  return { clusterName: name, vGroupMapping: vGroups, unitData };
}

/** Its clusters are in the namespace `public`. It forwards to each node in turn, where the real one picks at random. */
export async function standInNamingServer(owner: AsyncDisposableStack, clusters: Record<string, StandInCluster>) {
  const login = { token: 'Bearer first', count: 0 };
  let turn = 0;
  const server = await httpServer(owner, async (url, { headers, method }, body): Promise<Answer> => {
    const path = url.pathname;
    const error = (status: number): Answer => [status, { status, error: reasons[status], path }];
    if (path === '/naming/v1/health') return [200, success];
    if (path === '/version.json') return error(404);
    if (path === '/api/v1/auth/login') {
      const { username, password } = JSON.parse(body);
      login.count++;
      if (username === 'seata' && password === 'seata') return [200, { ...success, data: login.token }];
      return [200, { code: '401', message: 'Login failed', data: null, success: false }];
    }
    if (headers.authorization !== login.token) return error(401);
    if (path === '/api/v1/naming/namespace') {
      const vgroups = Object.values(clusters).flatMap((cluster) => cluster.vGroups ?? []);
      const names = Object.keys(clusters);
      return [200, { ...success, data: names.length > 0 ? { public: { clusters: names, vgroups } } : {} }];
    }
    if (path === '/api/v1/naming/clusters')
      return [200, Object.entries(clusters).map((entry) => clusterReply(...entry))];

    const nodes = headers['x-seata-namespace'] === 'public' ? clusters[String(headers['x-seata-cluster'])]?.nodes : [];
    if (!nodes?.length) return error(404);
    const node = nodes[turn++ % nodes.length];
    const answer: Answer = node.dead ? [500] : await coordinatorAnswer(node.store, url, method);
    return answer[0] === 200 ? answer : error(500);
  });
  return { ...server, login };
}

export const seataAt = (...servers: { url: string }[]) => ({
  'seata.url': servers.map(({ url }) => url).join(','),
  'seata.username': 'seata',
  'seata.password': 'seata',
  timezone: 'Asia/Shanghai',
});

/** Transactions like the recorded failed one, a second apart and the newest last, each holding one lock. */
export function generatedStore(kind: Store['kind'], count: number, change: (index: number) => Row = () => ({})): Store {
  const model = recordedStore(kind);
  const failed = model.transactions.find((row) => row.status === 12)!;
  const transactions: Row[] = Array.from({ length: count }, (_, index) => {
    const transactionId = String(7_000_000_000_000_000_000n + BigInt(index));
    return {
      ...failed,
      transactionId,
      xid: `127.0.0.2:8091:${transactionId}`,
      beginTime: 1_700_000_000_000 + index * 1000,
      ...change(index),
    };
  });
  const locks = transactions.map(({ xid, transactionId }, index) => ({
    ...model.locks[0],
    xid,
    transactionId,
    pk: String(index),
  }));
  return kind === 'db'
    ? { kind, transactions: transactions.toReversed(), locks: locks.toReversed() }
    : { kind, transactions, locks };
}
