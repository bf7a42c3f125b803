import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { request } from 'undici';
import { inTurns, type Figure } from './measure.ts';
import type { Setting } from './setting.ts';

export async function directReader({ url, username, password }: Setting['coordinator']) {
  const login = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ username, password }),
  };
  const { data: authorization } = (await (await request(`${url}/api/v1/auth/login`, login)).body.json()) as {
    data: string;
  };
  return async (query: string) => {
    const { statusCode, body } = await request(`${url}/api/v1/console/${query}`, { headers: { authorization } });
    if (statusCode !== 200) throw new Error(`${query} gave HTTP ${statusCode}`);
    return body.text();
  };
}

const cases = [
  ['20 transactions', 'queryGlobalSession', 'globalSession/query?pageNum=1&pageSize=20'],
  ['20 locks', 'queryGlobalLock', 'globalLock/query?pageNum=1&pageSize=20'],
  [
    'Abnormal list, 20 with branches',
    'getAbnormalSessions',
    'globalSession/query?pageNum=1&pageSize=20&status=12&withBranch=true',
  ],
];

export async function* seata({ coordinator, agent, fillStore }: Setting): AsyncGenerator<Figure> {
  const { ask } = await agent();
  const direct = await directReader(coordinator);
  const sent = { beside: 'the request sent directly', unit: 'ms' } as const;

  for (const [measure, tool, query] of cases) {
    yield {
      measure: `${measure}, warm`,
      ...(await inTurns(
        500,
        1000,
        () => ask(tool),
        () => direct(query),
      )),
      ...sent,
    };
    const [ours, baseline] = [[countTokens(await ask(tool))], [countTokens(await direct(query))]];
    yield { measure: 'Its reply', ours, baseline, beside: "the server's JSON", unit: 'tokens' };
  }
  for (const stored of [1000, 10_000]) {
    fillStore(stored);
    for (const [measure, tool, query] of cases) {
      yield {
        measure: `${measure}, of ${stored} stored`,
        ...(await inTurns(
          7,
          2,
          () => ask(tool),
          () => direct(query),
        )),
        ...sent,
      };
    }
  }
  fillStore(20);
}
