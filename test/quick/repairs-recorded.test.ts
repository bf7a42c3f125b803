// Every repair that was recorded on a real 2.6, played back: TxLens sends the same request or none, and reports what happened.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import type { ApprovalRequest } from '../../src/core/pipeline/approval.ts';
import { actionNames, actions, type Action } from '../../src/core/repair/actions.ts';
import { seataAt, standInCoordinator, standInNamingServer, type Row, type Store } from '../stand-ins/seata.ts';
import { core } from '../support/core.ts';

const read = (name: string) => JSON.parse(readFileSync(`test/recorded/${name}.json`, 'utf8'));

test('each repair is offered at exactly the statuses that the real server takes', () => {
  const { results } = read('status-matrix');
  for (const { path, statuses } of Object.values<Action>(actions).filter(({ target }) => target !== 'lock')) {
    const answers = Object.entries<string>(results[path.split('/')[1]]).filter(([answer]) => answer !== '500');
    const taken = answers.flatMap(([, list]) => list.split(' ').map(Number));
    expect([path, new Set(statuses)]).toEqual([path, new Set(taken)]);
  }
});

/** By the recording's name; the first that matches. Model-labelled. */
const rightOutcomes: [RegExp, string, page?: RegExp][] = [
  [/refused without pk/, 'skipped'],
  [/refused|not locked/, 'refused'],
  [/sendCommitOrRollback: tried at 5|startGlobalSession: accepted at 20/, 'retrying'],
  [/tried/, 'failed'],
  [/cancels a committed TCC/, 'done', /The decision was to commit/],
  [/abandons the rollback/, 'done', /never undone[^]*This row keeps its new values/],
  [
    /^deleteGlobalSession: accepted at 12/,
    'done',
    /These 2 rows keep their new values and can no longer be rolled back/,
  ],
  [/forceDeleteGlobalSession: accepted at 1$/, 'done', /Force delete: no application is told[^]*still running/],
  [/lock delete: accepted for one of two/, 'done', /The transaction still exists/],
  [/./, 'done'],
];

describe.for(['db-tc', 'file-tc', 'db-namingserver'])('%s', (recording) => {
  const cases = read(`repairs-${recording}`).cases.flatMap((one: Row) => {
    const [, outcome, page = /./] = rightOutcomes.find(([name]) => name.test(one.name))!;
    // To TxLens, a lock delete with no pk means all of the branch's rows.
    return outcome === 'skipped' ? [] : { ...one, outcome, page };
  });

  test.concurrent.for<Row>(cases)(
    '$name: $outcome',
    async ({ before, request, response, after, tookMs, outcome, page }) => {
      await using owner = new AsyncDisposableStack();
      const store: Store = { kind: recording.startsWith('db') ? 'db' : 'file', ...before, repairs: [] };
      store.onRepair = async () => {
        await sleep(tookMs ?? 0);
        setTimeout(() => Object.assign(store, after), tookMs ? 1000 : 0);
        await sleep(1);
        return [response.status, response.body];
      };
      const node = await standInCoordinator(owner, store);
      const server = recording.endsWith('-tc')
        ? node
        : await standInNamingServer(owner, { default: { nodes: [node] } });
      const shown: ApprovalRequest[] = [];
      const tools = core({ lab: { ...seataAt(server), timeout: 8000 } }, async (asked) => shown.push(asked) > 0);

      const url = new URL(request.path, 'http://tc');
      const isAt = (path?: string) => url.pathname === `/api/v1/console/${path}`;
      const name = actionNames.find((one) => isAt(actions[one].path) || isAt((actions[one] as Action).forcePath))!;
      const input = { ...Object.fromEntries(url.searchParams), ...(url.pathname.includes('force') && { force: true }) };
      const result = await tools.outcome(name, input);

      expect(result.ok ? (result.value as Row).results[0].outcome : result.problem.kind).toBe(outcome);
      const sent = store.repairs!.map((line) => {
        const { pathname, searchParams } = new URL(line.split(' ')[1], 'http://tc');
        return [line.split(' ')[0], pathname, Object.fromEntries(searchParams)];
      });
      const method = request.method === 'GET' ? 'PUT' : request.method;
      expect(sent).toEqual(outcome === 'refused' ? [] : [[method, url.pathname, Object.fromEntries(url.searchParams)]]);
      const words = shown.map(({ warning, effects }) => `${warning} ${effects.join(' ')}`);
      expect(words.map((text) => page.test(text))).toEqual(outcome === 'refused' ? [] : [true]);
    },
  );
});
