// Starts the lab, breaks a real transaction, and looks into it as an agent would: through an MCP client.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { styleText } from 'node:util';
import { startLab, toProperties } from '../test/lab/lab.ts';
import { exitOnSignals } from '../test/lab/processes.ts';
import { cli, connect } from '../test/support/mcp.ts';

const heading = (text: string) => console.log(`\n${styleText('bold', text)}`);

await using owner = new AsyncDisposableStack();
exitOnSignals();

const { folder, shop, environment, evidenceSources } = await startLab(owner, { applications: ['shop', 'shop-legacy'] });
const config = join(folder, 'config.properties');
writeFileSync(config, toProperties({ lab: { ...environment, ...evidenceSources } }, 'lab'));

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

if (process.stdin.isTTY) {
  heading('Press Ctrl+C to stop the lab and remove its files.');
  await readAll(process.stdin);
} else {
  heading('No terminal is attached, so the lab stops now.');
}
