// The commands for people, on real Seata and Dubbo.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test, vi } from 'vitest';
import { startProvider, startZooKeeper } from '../lab/dubbo/providers.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { approvalBrowser, armed } from '../support/approval-browser.ts';
import { txlens } from '../support/cli.ts';
import { configFile, scratchFolder, testOwner } from '../support/core.ts';
import { ownSeataLab } from '../support/seata-lab.ts';
import { onTerminal } from '../support/terminal.ts';

const browser = approvalBrowser();

describe('Seata', () => {
  const { lab, keys, run: sql, play } = ownSeataLab();

  test('from a critical health check to a finished rollback, by what the commands print', async () => {
    const [xid] = await play('dirty-write');
    const config = configFile({
      lab: { ...keys, ...databaseKeys('seata.store', lab.store), 'seata.store.repair': true },
    });
    const env = { BROWSER: browser.BROWSER };
    const run = (...args: string[]) => txlens([...args, '--config', config], { env });
    const follow = (output: string, form: RegExp) => txlens(form.exec(output)![1].split(' '), { env });

    const health = await run('health');
    expect(health).toMatchObject({ code: 2, stdout: expect.stringMatching(/^CRITICAL: Stuck transactions: 1\./) });
    expect((await run('transactions', '--abnormal', '--xids')).stdout).toBe(`${xid}\n`);
    expect((await run('locks', '--table', 'stock', '--pk', '1')).stdout).toContain(`stock  1    ${xid}`);

    const { stdout: diagnosis } = await follow(health.stdout, /txlens (diagnose .*)/);
    expect(diagnosis).toMatch(/^Dirty write[^]*stock\(id=1\) +quantity +100 +98 +148 +Changed since/);
    const dirty = sql(`SELECT branch_id FROM seata.branch_table WHERE xid = '${xid}' AND resource_id LIKE '%/stock%'`);
    expect(diagnosis.match(/--branch \S+/g)).toEqual([`--branch ${dirty}`]);
    const retry = /txlens (repair retry .*)/;
    expect((await follow(diagnosis, retry)).stderr).toContain('SQL from txlens diagnose --undo. --force retries');

    const { stdout: undo } = await follow(diagnosis, /txlens (diagnose .* --undo.*)/);
    const [letThrough, applyAgain] = undo.match(/^UPDATE .*/gm)!;
    sql(`USE stock; ${letThrough}`);
    const repair = follow(undo, retry);
    await (await armed((await browser.open()).page)).click();
    expect(await repair).toMatchObject({ code: 0, stdout: expect.stringMatching(/^done: The rollback finished/) });
    sql(`USE stock; ${applyAgain}`);
    expect(sql('SELECT quantity FROM stock.stock WHERE id = 1')).toBe('150');
    expect(await run('health', '--quiet')).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  test('a set is deleted with one click', async () => {
    const xids = [...(await play('dirty-write')), ...(await play('dirty-timeout'))];
    const config = configFile({
      lab: { ...keys, ...databaseKeys('seata.store', lab.store), 'seata.store.repair': true },
    });
    const repair = txlens(['repair', 'delete', ...xids, '--force', '--config', config], {
      env: { BROWSER: browser.BROWSER },
    });
    await (await armed((await browser.open()).page)).click();
    expect(await repair).toMatchObject({ code: 0, stdout: expect.stringMatching(/^2 done\nbackup: /m) });
    expect(sql('SELECT COUNT(*) FROM seata.lock_table')).toBe('0');
  });
});

describe('Dubbo', () => {
  const config = configFile({ lab: { registry: inject('lab').environment.registry } });
  const run = (args: string[], input = '') => txlens([...args, '--config', config], { input });
  const orders = 'OrderService:2.0.0';

  test('a service is found, described and called', async () => {
    expect((await run(['services', 'order'])).stdout).toMatch(/^lab\.OrderService +\d+ +shop/m);
    const { stdout } = await run(['describe', 'OrderService', 'getOrder', '--version', '2.0.0']);
    expect(stdout).toMatch(/getOrder\(long\) +Order[^]*txlens invoke lab\.OrderService:2\.0\.0 getOrder 0 /);
    const reply = await run(['invoke', orders, 'getOrder', '1694000000000087800']);
    expect(reply).toMatchObject({ code: 0, stderr: expect.stringMatching(/getOrder\(long\): \d+ ms/) });
    expect(reply.stdout).toContain('"id": 1694000000000087800');
    expect(JSON.parse(reply.stdout).customer.phone).toBe('138****5678');
  });

  test('the call that describe suggests is answered, also where every provider has a tag', async () => {
    // On the shared lab, another application serves that version with no tag.
    const [folder, owner] = [scratchFolder(), testOwner()];
    const { registry } = await startZooKeeper(folder, owner);
    await startProvider(folder, owner, { application: 'shop', registry });
    const shopAlone = configFile({ lab: { registry } });
    const calls = [];
    for (const service of ['OrderService', 'OrderService:1.0.0']) {
      const { stdout } = await txlens(['describe', service, 'getOrder', '--config', shopAlone]);
      const [, call] = /txlens (invoke .*)/.exec(stdout)!;
      expect(await txlens(call.split(' '))).toMatchObject({ code: 0 });
      calls.push(call);
    }
    expect(calls.map((call) => call.includes('--tag gray'))).toEqual([false, true]);
  });

  test('arguments come from words, stdin, a file or a saved call', async () => {
    const [query, saved] = ['query.json', 'ids.dubbo.json'].map((name) => join(scratchFolder(), name));
    const json = '{"ids": [-9007199254740993]}';
    writeFileSync(query, `\uFEFF${json}\r\n`);
    writeFileSync(saved, `// Ours\n{"format": 1, "service": "${orders}", "method": "queryOrders", "args": [${json}]}`);
    for (const words of [...[json, '-', `@${query}`].map((word) => [orders, 'queryOrders', word]), [saved]]) {
      const { stdout } = await run(['invoke', ...words, '--fields', 'records.id'], json);
      expect(stdout.replace(/\s/g, '')).toBe('{"records":[{"id":-9007199254740993}]}');
    }
    expect((await run(['invoke', orders, 'find', '订单 007', '-5'])).stdout).toMatch(/订单 007.*-5/);
    const { stdout } = await run(['invoke', orders, 'getAttachments', '--attach', 'tenant=a=b', '--json']);
    expect(JSON.parse(stdout).value.tenant).toBe('a=b');
  });

  test('Ctrl+C at the approval of a write sends nothing', async () => {
    const writes = async () => (await run(['invoke', orders, 'getWriteCount'])).stdout;
    const before = await writes();
    expect(before).toMatch(/^\d+\n$/);
    const terminal = onTerminal(['invoke', orders, 'issueRefund', '1', '9.90', '--config', config]);
    await vi.waitUntil(() => /Open this link[^]*Waiting for your answer/.test(terminal.soFar()), 30_000);
    terminal.type('\x03');
    expect((await terminal.ended).code).toBe(130);
    expect(await writes()).toBe(before);
  });
});
