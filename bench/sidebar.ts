import { statSync } from 'node:fs';
import { join } from 'node:path';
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

/** As VS Code's own list of running extensions has it: loading our code, and our activate(). */
async function activationTimes(editor: Window): Promise<number[]> {
  const times: number[] = [];
  for (let run = 0; run < 5; run++) {
    Object.assign(editor, await editor.reload());
    await sleep(3000);
    await editor.run('workbench.action.showRuntimeExtensions');
    const entry = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'TxLens' });
    times.push(Number(/(\d+)ms/.exec(await entry.locator('.activation-time').innerText())![1]));
    await editor.run('workbench.action.closeAllEditors');
  }
  return times;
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
    'txlens.refreshSeconds': 0,
    'txlens.environments': { lab: { ...environment, registry }, shop: environment },
    'txlens.activeEnvironment': 'lab',
  };
  const editor = await openWindow(owner, { settings });

  yield within('The VSIX', statSync(join(editor.home, '0.vsix')).size / 2 ** 20, 2, 'MB');
  yield { ...within('Activation', 0, 50, 'ms'), ours: await activationTimes(editor) };

  const onScreen = (view: string, words: string) =>
    editor.page.waitForFunction(
      `[...document.querySelectorAll('[aria-label^="${view}"] [role=treeitem]')].some((row) => row.ariaLabel.includes('${words}'))`,
    );
  const afterRefresh = async (view: string, words: string) => {
    // The editor holds back a refresh that comes soon after another.
    await sleep(1000);
    return timed(() => Promise.all([editor.start('txlens.refresh'), onScreen(view, words)]));
  };

  fillStore(100_000);
  const longestBlock = await watchExtensionHost(editor);
  const cold = await timed(() => Promise.all([editor.openSidebar(), onScreen('Transactions', 'RollbackFailed')]));

  const transactions = { ours: [] as number[], baseline: [] as number[] };
  const services = { ours: [] as number[], baseline: [] as number[] };
  for (let run = 0; run < RUNS; run++) {
    sql(databasePort, `UPDATE seata.global_table SET transaction_name = 'run${run}.' ORDER BY xid LIMIT 1`);
    transactions.ours.push(await afterRefresh('Transactions', `run${run}.`));
    await zookeeper.create(`/dubbo/a.Run${run}Service`);
    services.ours.push(await afterRefresh('Dubbo Services', `Run${run}Service`));
    await zookeeper.remove(`/dubbo/a.Run${run}Service`);
    await sleep(1000);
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
  await editor.setSetting('txlens.activeEnvironment', 'shop');
  await editor.run('txlens.invoke', { kind: 'method', service, method: 'listVariedOrders' });
  await editor.evaluate(async (vscode) => {
    const active = vscode.window.activeTextEditor!;
    const text = active.document.getText().replace(/"args": \[[^\]]*/, '"args": [1900');
    await active.edit((edit) => edit.replace(new vscode.Range(0, 0, 99, 0), text));
    await vscode.commands.executeCommand('txlens.runCall');
    if (!vscode.workspace.textDocuments.some(({ lineCount }) => lineCount > 1900))
      throw new Error('No reply is shown.');
  });
  yield within(
    'Longest block of the extension host through all that, a page, a search and a reply of 1 MB',
    await longestBlock(),
    50,
    'ms',
  );
  fillStore(20);
}
