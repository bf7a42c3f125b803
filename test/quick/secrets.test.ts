// Walks every tool and every command with planted secrets, and looks for them in all that comes out.
import pLimit from 'p-limit';
import { describe, expect, test } from 'vitest';
import { repairNames } from '../../src/cli/people/repair-names.ts';
import { operations } from '../../src/core/operations/index.ts';
import { noteSecret, withoutSecrets } from '../../src/core/text/known-secrets.ts';
import type { Row } from '../stand-ins/seata.ts';
import { willingPerson } from '../support/approval-links.ts';
import { txlens } from '../support/cli.ts';
import { configFile, scratchFolder, testOwner } from '../support/core.ts';
import { connect, serve } from '../support/mcp.ts';
import { filesUnder, Planted } from '../support/planted.ts';
import { failures, talkativeServers, type Failure } from '../support/talkative-servers.ts';

async function setUp(isMasking: boolean) {
  const [owner, planted] = [testOwner(), new Planted()];
  const servers = await talkativeServers(owner, planted, isMasking);
  const { BROWSER, pages } = willingPerson(owner);
  const env = {
    BROWSER,
    HOME: scratchFolder(),
    TXLENS_HOME: scratchFolder(),
    TXLENS_TOKEN: planted.secret('TXLENS_TOKEN', ''),
  };
  const said: [string, string][] = [];

  /** A saved login is there to hold its token, and a backup to hold the user's data as it was. */
  const isItsPlace = (leak: string) =>
    /^dubbo-admin's token in logins\/|^application data in backups\/|^a field in a log in backups\//.test(leak);
  const leaks = () =>
    planted
      .leaksIn([...said, ...pages.map((page): [string, string] => ['a page', page]), ...filesUnder(env.TXLENS_HOME)])
      .filter((leak) => !isItsPlace(leak));
  return { ...servers, owner, env, pages, said, leaks, config: configFile(servers.environments, 'main') };
}

const dubboEnvs = ['main', 'inline', 'direct', 'java', 'go'];
const asksNoServer = /^(mcp|serve|init|help|envs|(un)?install)$/;
const service = 'lab.OrderService';

describe.for([true, false])('with data_masking=%s, no secret is in', { timeout: 300_000 }, (isMasking) => {
  test('the reply of any tool, a page or a file', async () => {
    const { owner, env, config, state, inputs, xid, said, pages, leaks } = await setUp(isMasking);
    const address = await serve(owner, config, env);
    const { call } = await connect(owner, 'http', { ...address, token: env.TXLENS_TOKEN });
    const inEach = (...calls: Row[]) => dubboEnvs.flatMap((name) => calls.map((one) => ({ ...one, env: name })));
    const calls: Record<string, Row[]> = {
      ...Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, [input]])),
      diagnoseTransaction: [
        { xid, save: 'masked' },
        { table: 'stock', pk: '0' },
      ],
      analyzeUndoLog: [{ xid }],
      runSql: [{ sql: 'SELECT 1', database: 'stock' }],
      queryGlobalSession: [{ xid, withBranch: true }],
      checkGlobalLock: [inputs.deleteBranchSession],
      confirmAndGetKey: [{ action: 'deleteGlobalSession', xid }],
      dubbo_list_services: inEach({}),
      dubbo_get_service_detail: inEach({ service }),
      dubbo_invoke: inEach({ service, method: 'getOrder' }, { service, method: 'save' }),
      dubbo_switch_env: [{ env: 'main' }],
    };
    const turn = pLimit(8);
    for (const failure of [undefined, ...(Object.keys(failures) as Failure[])]) {
      state.failure = failure;
      const all = operations.flatMap(({ name }) => (calls[name] ?? [{}]).map((input) => ({ name, input })));
      await turn.map(all, async ({ name, input }) => {
        said.push([`${name} on ${failure}`, (await call(name, input)).text]);
      });
    }
    said.push(['the output', address.server.output]);
    expect(leaks()).toEqual([]);

    // The walk reached the servers, and their words came through.
    const all = said.join('\n');
    expect(all).not.toMatch(/Correct it and call again|a fault in TxLens/);
    for (const words of ['Bad request', 'Access denied for', 'Cannot decode', '--password', 'store.db.password'])
      expect(all).toContain(words);
    expect(pages.join()).toContain('userToken');
    const key = /"modify_key":"([^"]+)"/.exec(all)![1];
    expect(filesUnder(env.TXLENS_HOME).join() + pages.join() + address.server.output).not.toContain(key);
  });

  test('the output of any command', async () => {
    const { env, config, state, inputs, xid, said, leaks, admin, environments } = await setUp(isMasking);
    const repairs = Object.entries(repairNames).map(([name, word]) => {
      const { xid: target, branchId } = inputs[name];
      return [word, target, ...(branchId ? ['--branch', branchId] : [])];
    });
    const commands: Record<string, string[][]> = {
      transactions: [[xid, '--branches']],
      diagnose: [
        [xid, '--save'],
        [xid, '--undo'],
      ],
      repair: isMasking ? repairs : repairs.slice(0, 1),
      describe: [[service]],
      invoke: [[service, 'save']],
      call: [['getServerLogFile']],
      init: [['new', `registry=${environments.inline.registry.replace('nacos.test:8848', '127.0.0.1:1')}`]],
      login: [['java'], ['java', '--username', 'root']],
      install: [['cursor']],
      uninstall: [['cursor']],
      // The test above runs it.
      serve: [['--help']],
    };
    const names = (await txlens(['--help'])).stdout.match(/(?<=^  )[a-z]+(?=  )/gm)!;
    expect(names).toEqual(expect.arrayContaining(Object.keys(commands)));
    const turn = pLimit(4);
    for (const failure of [undefined, 'HTTP 500'] as const) {
      state.failure = failure;
      // Each form of output meets each state of the servers, over the two runs.
      const isJson = isMasking === Boolean(failure);
      const all = names
        .filter((name) => !failure || !asksNoServer.test(name))
        .flatMap((name) => (commands[name] ?? [[]]).slice(0, failure && 2).map((words) => [name, ...words]));
      await turn.map(all, async (words) => {
        const form = isJson && !/^(mcp|serve|init|login|help|(un)?install)$/.test(words[0]) ? ['--json'] : [];
        const input = words.includes('--username')
          ? environments.java.admin_password
          : words[0] === 'login'
            ? admin.pasted()
            : '';
        const { stdout, stderr } = await txlens(['--config', config, ...words, ...form], { env, input });
        said.push([`txlens ${words[0]} on ${failure}`, stdout + stderr]);
      });
    }
    expect(leaks()).toEqual([]);
    expect(said.join('\n')).not.toMatch(/--help to see|a fault in TxLens/);
    expect(said.join('\n')).toMatch(/^(?=[^]*Logged in to java)(?=[^]*Access denied for)(?=[^]*Cannot decode)/);
  });
});

test('a password that is a plain word or number is left in a text, as hiding it would give it away', () => {
  for (const password of ['seata', 'postgres', '123456']) noteSecret(password, 'root');
  noteSecret('order_app', 'order_app');
  const text = 'seata cannot lock stock:123456 in postgres as order_app';
  expect(withoutSecrets(`${text} ${btoa('root:123456')}`)).toBe(`${text} ******=`);
});
