import { globSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openWindow, type Window } from '../test/editor/window.ts';
import { startZooKeeper } from '../test/lab/dubbo/providers.ts';
import { sql } from '../test/lab/mariadb.ts';
import { zooKeeperClient } from '../test/support/zookeeper.ts';
import { timed, within, type Figure } from './measure.ts';
import { fillRegistry } from './search.ts';
import { directReader } from './seata.ts';
import { service, type Setting } from './setting.ts';

const RUNS = 11;

/** Stands around the installed bundle. It notes how long the thread was at loading it and in its activate(). */
const stopwatch = `
  const spent = (globalThis.spent = { clock: 0, cpu: 0 });
  function count(work) {
    const [clock, cpu] = [performance.now(), process.threadCpuUsage()];
    const result = work();
    const { user, system } = process.threadCpuUsage(cpu);
    spent.cpu += (user + system) / 1000;
    spent.clock += performance.now() - clock;
    return result;
  }
  const bundle = count(() => require('./bundle.cjs'));
  exports.activate = (context) => count(() => bundle.activate(context));`;

async function activations(editor: Window) {
  const [bundle] = globSync(join(editor.home, 'extensions/txlens.txlens-*/dist/extension.cjs'));
  renameSync(bundle, join(dirname(bundle), 'bundle.cjs'));
  writeFileSync(bundle, stopwatch);
  const all: { clock: number; cpu: number }[] = [];
  for (let run = 0; run < 7; run++) {
    Object.assign(editor, await editor.reload());
    await sleep(3000);
    all.push(await editor.evaluate(() => (globalThis as unknown as { spent: (typeof all)[number] }).spent));
  }
  return all;
}

/** Gives a function that ends the watch, with the longest that the extension host did not answer a timer. */
async function watchExtensionHost(editor: Window) {
  await editor.evaluate(() => {
    const delays = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 2 });
    Object.assign(globalThis, { delays }).delays.enable();
  });
  return () => editor.evaluate(() => (globalThis as unknown as { delays: { max: number } }).delays.max / 1e6);
}

export async function* sidebar(setting: Setting): AsyncGenerator<Figure> {
  const { environment, fillStore, folder, databasePort } = setting;
  await using owner = new AsyncDisposableStack();
  const { registry } = await startZooKeeper(folder, owner);
  await fillRegistry(owner, registry, 5000);
  const [zookeeper, direct] = [zooKeeperClient(owner, registry), await directReader(setting.coordinator)];
  const settings = {
    'txlens.environments': { lab: { ...environment, registry }, shop: environment },
    'txlens.activeEnvironment': 'lab',
  };
  const editor = await openWindow(owner, { settings });

  yield within('The VSIX', statSync(join(editor.home, '0.vsix')).size / 2 ** 20, 2, 'MB');
  const spent = await activations(editor);
  yield { ...within('Activation: processor time', 0, 50, 'ms'), ours: spent.map(({ cpu }) => cpu) };
  yield {
    ...within('The same by the clock, as the window starts', 0, 50, 'ms'),
    ours: spent.map(({ clock }) => clock),
  };

  const onScreen = (view: string, words: string) =>
    editor.page.waitForFunction(
      `[...document.querySelectorAll('[aria-label^="${view}"] [role=treeitem]')].some((row) => row.ariaLabel.includes('${words}'))`,
    );
  async function afterRefresh(view: string, words: string, change: () => unknown): Promise<number> {
    // The editor holds back a refresh that comes soon after another, and the last one's queries must have ended.
    await sleep(2000);
    await change();
    if ((await editor.row(view, words).count()) > 0) throw new Error(`${words} was there before the refresh.`);
    return timed(() => Promise.all([editor.start('txlens.refresh'), onScreen(view, words)]));
  }

  fillStore(100_000);
  // The first change of a setting starts VS Code's JSON extension, which holds the host for 300 ms.
  await editor.setSetting('txlens.codeLens', true);
  await editor.setSetting('txlens.codeLens', false);
  await sleep(3000);
  const longestBlock = await watchExtensionHost(editor);
  const cold = await timed(() => Promise.all([editor.openSidebar(), onScreen('Transactions', 'RollbackFailed')]));

  const transactions = { ours: [] as number[], baseline: [] as number[] };
  const services = { ours: [] as number[], baseline: [] as number[] };
  for (let run = 0; run < RUNS; run++) {
    const rename = `UPDATE seata.global_table SET transaction_name = 'run${run}.' ORDER BY xid LIMIT 1`;
    transactions.ours.push(await afterRefresh('Transactions', `run${run}.`, () => sql(databasePort, rename)));
    const path = `/dubbo/a.Run${run}Service`;
    services.ours.push(await afterRefresh('Dubbo Services', `Run${run}Service`, () => zookeeper.create(path)));
    await zookeeper.remove(path);
    await sleep(2000);
    // The Locks view asks at the same moment, and the server is the slower for it.
    const locks = direct('globalLock/query?pageNum=1&pageSize=50');
    transactions.baseline.push(await timed(() => direct('globalSession/query?status=12&pageNum=1&pageSize=20')));
    await locks;
    services.baseline.push(await timed(() => zookeeper.children('/dubbo')));
  }
  const reply = { beside: "the server's reply", unit: 'ms', target: 1.5 } as const;
  yield { measure: 'Sidebar: Refresh to first rows, 100,000 transactions', ...transactions, ...reply };
  yield { measure: 'The same on first opening', ...transactions, ours: [cold], ...reply };
  yield { measure: 'Sidebar: Refresh to first rows, 5,000 services', ...services, ...reply };

  await editor.row('Transactions', /^run/).click();
  await editor.webview.getByRole('heading', { level: 1 }).waitFor();
  await editor.start('txlens.searchServices');
  await editor.picker.locator('.quick-input-box input').fill('cancelItem4321');
  await editor.pick(/^cancelItem4321/);
  await onScreen('Dubbo Services', 'Thing4321Service');
  yield within(
    'Longest block of the extension host through all that, a page and a search',
    await longestBlock(),
    50,
    'ms',
  );

  await editor.setSetting('txlens.activeEnvironment', 'shop');
  await editor.run('txlens.invoke', { kind: 'method', service, method: 'listVariedOrders' });
  await editor.evaluate(async (vscode) => {
    const active = vscode.window.activeTextEditor!;
    const text = active.document.getText().replace(/"args": \[[^\]]*/, '"args": [1900');
    await active.edit((edit) => edit.replace(new vscode.Range(0, 0, 99, 0), text));
  });
  await sleep(3000);
  const blockOfReply = await watchExtensionHost(editor);
  await editor.run('txlens.runCall');
  await editor.page.getByText(/shop:\s\d+\sms/).waitFor();
  await sleep(2000);
  yield within('The same for a Dubbo reply of 1 MB', await blockOfReply(), 50, 'ms');
  fillStore(20);
}
