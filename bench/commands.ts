import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toProperties } from '../test/lab/lab.ts';
import { createShopDatabases } from '../test/lab/seata/shop.ts';
import { cli } from '../test/support/mcp.ts';
import { inTurns, timed, type Figure } from './measure.ts';
import { service, smallCall, type Setting } from './setting.ts';

/** Runs Node to its end. Other output than expected throws, so that no error is timed as a result. */
async function node(args: string[], expects: string, env = {}): Promise<string> {
  const options = { encoding: 'utf8', maxBuffer: Infinity, env: { ...process.env, LC_ALL: 'C', ...env } } as const;
  const { stdout, stderr } = spawnSync(process.execPath, args, options);
  if (!stdout.includes(expects)) throw new Error(`${args.join(' ')} printed: ${stdout}${stderr}`);
  return stdout;
}

/** Into a file like Claude Code's, which is nearly all history. */
async function timeInstall(home: string, megabytes: number): Promise<number[]> {
  const history = Array.from({ length: 80 }, (_, n) => ({ display: `订单 ${n} is "stuck" again, why?`, pasted: {} }));
  const projects = Array.from({ length: megabytes * 120 }, (_, n) => [`/projects/${n}`, { history }]);
  const text = JSON.stringify({ projects: Object.fromEntries(projects) }, undefined, 2);
  const env = { HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: home };
  const times: number[] = [];
  for (let run = 0; run < 5; run++) {
    writeFileSync(join(home, '.claude.json'), text);
    times.push(await timed(() => node([cli, 'install', 'claude-code'], '+ "txlens"', env)));
  }
  return times;
}

export async function* commands(setting: Setting): AsyncGenerator<Figure> {
  const { folder, environment, evidenceSources, databasePort, fillStore } = setting;
  fillStore(20);
  createShopDatabases(databasePort);
  const [config, bare] = [join(folder, 'commands.properties'), join(folder, 'one-line.mjs')];
  writeFileSync(config, toProperties({ lab: { ...environment, ...evidenceSources } }));
  writeFileSync(bare, "console.log('ready');");
  const txlens = (words: string[], expects: string) => node([cli, '--config', config, ...words], expects);
  const [xid] = (await txlens(['transactions', '--xids'], ':8091:')).split('\n');

  const cases: [name: string, words: string[], expects: string][] = [
    ['health', ['health'], 'RollbackFailed'],
    ['transactions', ['transactions'], xid],
    ['locks', ['locks'], 'stock'],
    ['diagnose', ['diagnose', xid], xid],
    ['services', ['services'], 'lab.OrderService'],
    ['describe', ['describe', service], 'getOrder'],
    ['invoke', ['invoke', service, 'getOrder', '7'], 'SKU-1005'],
    ['invoke --json, 1 MB reply', ['invoke', service, 'listOrders', '1100', '--json'], '"id": 1100'],
    ['doctor', ['doctor'], 'zookeeper://'],
    ['call dubbo_invoke', ['call', 'dubbo_invoke', JSON.stringify(smallCall)], 'SKU-1005'],
  ];
  for (const [name, words, expects] of cases) {
    const times = await inTurns(
      11,
      1,
      () => txlens(words, expects),
      () => node([bare], 'ready'),
    );
    yield { measure: `\`txlens ${name}\``, ...times, beside: 'bare `node`', unit: 'ms' };
  }
  const [baseline, ours] = [await timeInstall(folder, 2), await timeInstall(folder, 20)];
  yield { measure: '`txlens install` into 20 MB of JSON', ours, baseline, beside: '2 MB', unit: 'ms', target: 10 };
}
