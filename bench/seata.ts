import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { request } from 'undici';
import { statusesOf } from '../src/core/seata/attention.ts';
import { sql } from '../test/lab/mariadb.ts';
import { variedRows } from '../test/lab/seata/varied-rows.ts';
import { atBothPercentiles, inARow, inRounds, inTurns, tenfold, type Figure, type Reading } from './measure.ts';
import type { Setting } from './setting.ts';
import { addRows } from './store-rows.ts';

type Login = Record<'url' | 'username' | 'password', string>;
export type Agent = Awaited<ReturnType<Setting['agent']>>;
type Direct = Awaited<ReturnType<typeof directReader>>;

export async function logIn({ url, username, password }: Login): Promise<string> {
  const { body } = await request(`${url}/api/v1/auth/login`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ username, password }),
  });
  const { data } = (await body.json()) as { data: string | null };
  if (!data) throw new Error(`${url} rejected the user name or password of ${username}.`);
  return data;
}

export async function directReader(login: Login, routing: Record<string, string> = {}) {
  const headers = { ...routing, authorization: await logIn(login) };
  return async (query: string) => {
    const { statusCode, body } = await request(`${login.url}/api/v1/console/${query}`, { headers });
    if (statusCode !== 200) throw new Error(`${query} gave HTTP ${statusCode}`);
    return body.text();
  };
}

const page = 'query?pageNum=1&pageSize=20';
export const listings = [
  { measure: '20 transactions', tool: 'queryGlobalSession', query: `globalSession/${page}` },
  { measure: '20 locks', tool: 'queryGlobalLock', query: `globalLock/${page}` },
  { measure: 'Abnormal list', tool: 'getAbnormalSessions', query: `globalSession/${page}&withBranch=true` },
];

/** Times a call beside its request and beside the floor, and in turns with Seata's own server where there is one. */
export async function* warmFigures(
  measure: string,
  { client }: Agent,
  calls: Record<'ours' | 'direct', () => Promise<unknown>> & { peer?: () => Promise<unknown> },
): AsyncGenerator<Figure> {
  const floor = () => client.ping().then(calls.direct);
  const {
    ours,
    direct,
    floor: least,
    peer,
  } = await inRounds(400, 800, { ...(calls as Required<typeof calls>), floor });
  const figure = { measure: 'The same', ours, unit: 'ms' } as const;
  yield* atBothPercentiles({ ...figure, measure, baseline: direct, beside: 'the request sent directly', margin: 0.5 });
  yield* atBothPercentiles({ ...figure, baseline: least, beside: 'the floor: that and an MCP ping' });
  if (peer) yield* atBothPercentiles({ ...figure, baseline: peer, beside: "Seata's MCP server", target: 0.5 });
}

/** Leaves only so many varied transactions in the lab's store, and gives the newest one's xid. */
async function fillVaried({ databasePort }: Setting, count: number): Promise<string> {
  sql(databasePort, 'USE seata; TRUNCATE global_table; TRUNCATE branch_table; TRUNCATE lock_table');
  const rows = variedRows(count);
  await addRows(`mysql://lab:lab@127.0.0.1:${databasePort}/seata`, rows);
  sql(databasePort, 'USE seata; ANALYZE TABLE global_table, branch_table, lock_table');
  return rows.transactions[0].xid;
}

export async function* seata(setting: Setting): AsyncGenerator<Figure> {
  const [agent, direct] = [await setting.agent(), await directReader(setting.coordinator)];
  await fillVaried(setting, 20);
  for (const { measure, tool, query } of listings) {
    const calls = { ours: () => agent.ask(tool), direct: () => direct(query) };
    yield* warmFigures(`${measure}, warm`, agent, calls);
    const [ours, baseline] = [[countTokens(await calls.ours())], [countTokens(await calls.direct())]];
    yield { measure: 'Its reply', ours, baseline, beside: "the server's JSON", unit: 'tokens' };
  }
  setting.fillStore(20);
}

/** The API takes one status at a time, so no client can list a large store's abnormal transactions with less. */
const everyAbnormalStatus = (direct: Direct) =>
  Promise.all(
    Object.values(statusesOf)
      .flat()
      .map((status) => direct(`globalSession/${page}&withBranch=true&status=${status}`)),
  );

export async function* growth(setting: Setting): AsyncGenerator<Figure> {
  const direct = await directReader(setting.coordinator);
  const { ask } = await setting.agent();
  const smaller = new Map<string, Reading>();

  for (const stored of [1000, 10_000]) {
    const xid = await fillVaried(setting, stored);
    const cases = [
      ...listings.map((listing) => ({ ...listing, input: {} })),
      { measure: 'Diagnosis', tool: 'diagnoseTransaction', input: { xid }, query: undefined },
      { measure: '`healthCheck`', tool: 'healthCheck', input: {}, query: undefined },
    ];
    for (const { measure: name, tool, input, query } of cases) {
      const measure = `${name}, of ${stored} failed`;
      // A health check looks into a sample of so many, and says so.
      const call = () => ask(tool, input, { mayBePartial: tool === 'healthCheck' });
      const [runs, warmUps] = tool === 'healthCheck' ? [3, 0] : stored > 1000 ? [20, 3] : [40, 100];
      const [beside, send] =
        tool === 'getAbnormalSessions'
          ? ['a request for each status, sent directly', () => everyAbnormalStatus(direct)]
          : ['the request sent directly', () => direct(query!)];
      const turns = query ? await inTurns(runs, warmUps, call, send) : undefined;
      if (turns) yield { measure, ...turns, beside, unit: 'ms' };
      const reading = { times: turns?.ours ?? (await inARow(runs, warmUps, call)), tokens: countTokens(await call()) };
      if (smaller.has(tool)) yield* tenfold(turns ? 'The same' : measure, 'of 1000', smaller.get(tool)!, reading);
      smaller.set(tool, reading);
    }
  }
  setting.fillStore(20);
}
