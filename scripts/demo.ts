// Starts the lab, breaks a real transaction, and looks into it as an agent would: through an MCP client.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { text as readAll } from 'node:stream/consumers';
import { styleText } from 'node:util';
import { startLab, toProperties } from '../test/lab/lab.ts';
import { sql } from '../test/lab/mariadb.ts';
import { exitOnSignals } from '../test/lab/processes.ts';
import { databaseKeys } from '../test/lab/seata/coordinator.ts';
import { cli, connect } from '../test/support/mcp.ts';

const heading = (text: string) => console.log(`\n${styleText('bold', text)}`);

await using owner = new AsyncDisposableStack();
exitOnSignals();

const { folder, shop, environment, evidenceSources, store } = await startLab(owner, {
  applications: ['shop', 'shop-legacy'],
});
// This coordinator is 2.0.0, which has no repair API.
const throughStore = { ...databaseKeys('seata.store', store), 'seata.store.repair': true };
const config = join(folder, 'config.properties');
writeFileSync(config, toProperties({ lab: { ...environment, ...evidenceSources, ...throughStore } }, 'lab'));

heading('An order takes 2 from stock. A stock-taking job changes that row outside Seata. Then the order rolls back.');
const xid = await shop.play('dirty-write');

const agent = await connect(owner, 'stdio', config, { TXLENS_HOME: folder });
async function ask(question: string, tool: string, input: Record<string, unknown>) {
  heading(question);
  console.log(styleText('dim', `${tool} ${JSON.stringify(input)}`));
  const { text, isError } = await agent.call(tool, input);
  if (isError) throw new Error(text);
  console.log(text);
}
await ask('What is stuck?', 'getAbnormalSessions', {});
await ask('Which rows does it keep locked?', 'queryGlobalLock', { paramDto: { xid } });
await ask('What does the order service say?', 'dubbo_invoke', {
  service: 'OrderService:2.0.0',
  method: 'getOrder',
  args: [1],
});
await ask('What did Seata save, and what is in the row now?', 'analyzeUndoLog', { xid });
await ask('So why is it stuck?', 'diagnoseTransaction', { xid });

// A profile of its own starts a new editor process, which is the only kind that sees the variable.
const root = join(import.meta.dirname, '..');
const profile = join(folder, 'editor');
heading('While this runs, open the editor on the lab and choose TxLens in the activity bar:');
console.log(`  TXLENS_HOME='${folder}' code --user-data-dir '${profile}' --extensionDevelopmentPath '${root}'`);
heading('Or ask from another terminal:');
console.log(`  node '${cli}' --config '${config}' call queryGlobalSession`);

/** Through the command line, which can also show the approval link in this terminal. */
async function repair(): Promise<void> {
  const env = { ...process.env, TXLENS_HOME: folder };
  const txlens = (tool: string) => [cli, '--config', config, 'call', tool, JSON.stringify({ xid })];
  const [{ steps }] = JSON.parse(
    execFileSync(process.execPath, [...txlens('analyzeUndoLog'), '--json'], { env, encoding: 'utf8' }),
  ).sql;
  const runSql = (lines: string[]) =>
    console.log([...lines, sql(store.port, `USE stock;\n${lines.join('\n')}`)].join('\n').trim());

  heading('You put the row back, with step 1:');
  runSql(steps.letThrough);
  heading('The retry waits for your click:');
  const [code] = await once(spawn(process.execPath, txlens('changeGlobalStatus'), { env, stdio: 'inherit' }), 'exit');
  if (code !== 0) return;
  heading("You apply the stock-taking job's change again, with step 2:");
  runSql(steps.applyAgain);
  const [quantity, balance, locks] = sql(
    store.port,
    'SELECT quantity, balance, (SELECT COUNT(*) FROM seata.lock_table) FROM stock.stock JOIN account.account USING (id) WHERE id = 1',
  ).split('\t');
  heading(`The stock is ${quantity}, the balance is ${balance}, and ${locks} rows are locked.`);
}

async function wantsRepair(): Promise<boolean> {
  if (process.argv.includes('--repair')) return true;
  if (!process.stdin.isTTY) return (heading('To end with a repair, run: npm run demo -- --repair'), false);
  using terminal = createInterface({ input: process.stdin, output: process.stdout });
  return /^y/i.test(
    await terminal.question('\nRepair it now? It opens the approval page. [y/N] ').catch(() => process.exit()),
  );
}
if (await wantsRepair()) await repair();

if (process.stdin.isTTY) {
  heading('Press Ctrl+C to stop the lab and remove its files.');
  await readAll(process.stdin);
} else {
  heading('No terminal is attached, so the lab stops now.');
}
