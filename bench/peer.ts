// TxLens beside a running Seata MCP server, both on that server's NamingServer.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { operations } from '../src/core/operations/index.ts';
import { toTool } from '../src/mcp/tools.ts';
import { variedRows } from '../test/lab/seata/varied-rows.ts';
import { tokensOfList } from '../test/support/tokens.ts';
import type { Figure } from './measure.ts';
import { directReader, listings, logIn, warmFigures } from './seata.ts';
import type { Setting } from './setting.ts';
import { addRows } from './store-rows.ts';

export const peerAddress = process.env.TXLENS_BENCH_SEATA_MCP;
const {
  TXLENS_BENCH_SEATA_USERNAME: username = 'seata',
  TXLENS_BENCH_SEATA_PASSWORD: password = 'seata',
  TXLENS_BENCH_SEATA_CLUSTER: label = 'public/default',
  TXLENS_BENCH_SEATA_STORE: store,
} = process.env;

const idsIn = (reply: string) => [...new Set(reply.match(/\d{16,}/g))].sort().join();

export async function* peer(setting: Pick<Setting, 'agent'>): AsyncGenerator<Figure> {
  if (!peerAddress) return;
  await using owner = new AsyncDisposableStack();
  const login = { url: peerAddress.replace(/\/(mcp\/?)?$/, ''), username, password };
  const [namespace, cluster] = label.split('/');
  const direct = await directReader(login, { 'x-seata-namespace': namespace, 'x-seata-cluster': cluster });
  const agent = await setting.agent({ 'seata.url': login.url, 'seata.username': username, 'seata.password': password });

  const client = new Client({ name: 'benchmark', version: '1' });
  const requestInit = { headers: { authorization: await logIn(login) } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${login.url}/mcp`), { requestInit }));
  owner.defer(() => client.close());
  if (store) owner.use(await addRows(store, variedRows(20)));

  const perTool = (tools: Tool[]) => [tokensOfList(tools) / tools.length];
  yield {
    measure: 'The tool list, for each Seata tool',
    ours: perTool(operations.map(toTool).filter(({ name }) => !name.startsWith('dubbo_'))),
    baseline: perTool((await client.listTools()).tools),
    beside: "Seata's MCP server",
    unit: 'tokens',
    target: 0.5,
  };

  for (const { measure, tool, query } of listings) {
    const paging =
      tool === 'getAbnormalSessions'
        ? { abnormalSessionParam: { pageNum: 1, withBranch: true } }
        : { paramDto: { pageNum: 1, pageSize: 20 } };
    const input = { nameSpaceDetail: { namespace, cluster, vGroup: '' }, ...paging };
    async function askPeer() {
      const { content, isError } = await client.callTool({ name: tool, arguments: input });
      const [{ text }] = content as [{ text: string }];
      if (isError) throw new Error(text);
      return text;
    }
    const calls = { ours: () => agent.ask(tool, input), peer: askPeer, direct: () => direct(query) };
    const [ours, theirs] = [await calls.ours(), await calls.peer()];
    if (!idsIn(theirs)) throw new Error(`${tool} has no rows there. To add some, set TXLENS_BENCH_SEATA_STORE.`);
    const note = idsIn(ours) === idsIn(theirs) ? '' : ' (the two list different rows)';

    yield* warmFigures(`${measure}, through a NamingServer${note}`, agent, calls);
    const tokens = { ours: [countTokens(ours)], baseline: [countTokens(theirs)] };
    yield { measure: `Its reply${note}`, ...tokens, beside: "Seata's MCP server", unit: 'tokens', target: 1 / 3 };
  }
}
