// Prints a Markdown table: each figure beside its baseline from the same run. Name groups to run only those.
import { availableParallelism, cpus } from 'node:os';
import { exitOnSignals } from '../test/lab/processes.ts';
import { commands } from './commands.ts';
import { diagnosis, health } from './diagnosis.ts';
import { dubboMcp } from './dubbo-mcp.ts';
import { dubbo } from './dubbo.ts';
import { logs } from './logs.ts';
import { tableHead, tableRow } from './measure.ts';
import { peer, peerAddress } from './peer.ts';
import { repair } from './repair.ts';
import { search } from './search.ts';
import { growth, seata } from './seata.ts';
import { setUp } from './setting.ts';
import { sidebar } from './sidebar.ts';
import { startUp } from './start-up.ts';

const groups = new Map(
  Object.entries({
    start: startUp,
    commands,
    dubbo,
    'dubbo-mcp': dubboMcp,
    search,
    seata,
    peer,
    growth,
    diagnosis,
    health,
    logs,
    repair,
    sidebar,
  }),
);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...groups.keys()];
if (!chosen.every((name) => groups.has(name))) throw new Error(`Choose from: ${[...groups.keys()].join(', ')}`);

await using owner = new AsyncDisposableStack();
exitOnSignals();
const setting = await setUp(owner);

console.log(
  `Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0].model}. Medians, with p5-p95.\n`,
);
console.log(tableHead);
for (const name of chosen) for await (const figure of groups.get(name)!(setting)) console.log(tableRow(figure));
if (chosen.includes('peer') && !peerAddress) {
  console.log("\nThe rows beside Seata's own MCP server are left out, as TXLENS_BENCH_SEATA_MCP names none.");
}
