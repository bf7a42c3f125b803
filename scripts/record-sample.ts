// Breaks a transaction on the lab's real coordinator, and saves its evidence as the extension's sample incident.
import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { toProperties } from '../test/lab/lab.ts';
import { exitOnSignals, temporaryFolder } from '../test/lab/processes.ts';
import { startSeataLab } from '../test/lab/seata/lab.ts';
import { cli } from '../test/support/mcp.ts';

await using owner = new AsyncDisposableStack();
exitOnSignals();
const folder = temporaryFolder(owner);
const { shop, environment, evidenceSources } = await startSeataLab(folder, owner);
writeFileSync(join(folder, 'config.properties'), toProperties({ sample: { ...environment, ...evidenceSources } }));

const xid = await shop.play('dirty-write');
await sleep(3000);
// The next order for the same item is refused its lock.
await shop
  .do('begin createOrder 60000', 'at stock UPDATE stock SET quantity = quantity - 1 WHERE id = 1')
  .catch(String);
await shop.do('rollback');
await sleep(3000);

const call = [cli, 'call', 'diagnoseTransaction', JSON.stringify({ xid, save: 'masked' }), '--json'];
const reply = execFileSync(process.execPath, call, { encoding: 'utf8', env: { ...process.env, TXLENS_HOME: folder } });
copyFileSync(JSON.parse(reply).savedAs, join(import.meta.dirname, '../media/sample.txlens.json'));
