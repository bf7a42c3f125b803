// The protocol's own suite, against `txlens serve`. It sends no token and calls fixtures by name, so a go-between adds
// the token and puts one of our tools or prompts in each fixture's place. Replies pass through untouched.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { listen } from '../stand-ins/listen.ts';
import { generatedStore, seataAt, standInCoordinator, type Row } from '../stand-ins/seata.ts';
import { configFile, fileOwner, scratchFolder } from '../support/core.ts';
import { serve } from '../support/mcp.ts';

const store = generatedStore('db', 3);

const fixtures: Record<string, (params: Row) => Row> = {
  test_simple_text: () => ({ name: 'queryGlobalLock' }),
  test_error_handling: () => ({ name: 'queryGlobalLock', arguments: { env: 'none' } }),
  test_tool_with_progress: () => ({
    name: 'deleteGlobalSession',
    arguments: { xid: store.transactions[0].xid },
  }),
  test_simple_prompt: () => ({ name: 'health' }),
  test_prompt_with_arguments: ({ ref, arguments: given }) =>
    ref
      ? { ref: { ...ref, name: 'lock-wait' }, argument: { name: 'table', value: '' } }
      : { name: 'lock-wait', arguments: { table: given.arg1, pk: given.arg2 } },
};

function withOurNames(body: string): string {
  const { params, ...message } = JSON.parse(body || '{}');
  const fixture = fixtures[params?.name ?? params?.ref?.name];
  return fixture ? JSON.stringify({ ...message, params: { ...params, ...fixture(params) } }) : body;
}

const owner = fileOwner();
let url: string;

beforeAll(async () => {
  const config = configFile({ test: seataAt(await standInCoordinator(owner, store)) });
  // It fails to open the approval page only after the server has reported three times that it waits.
  const BROWSER = join(scratchFolder(), 'browser');
  writeFileSync(BROWSER, '#!/bin/sh\nsleep 12\nexit 1\n', { mode: 0o755 });
  const { origin, token } = await serve(owner, config, { BROWSER });
  const goBetween = createServer((incoming, response) => void pass(incoming, response));
  async function pass(incoming: IncomingMessage, response: ServerResponse) {
    const body = withOurNames(await text(incoming));
    const headers = {
      ...incoming.headers,
      authorization: `Bearer ${token}`,
      'content-length': Buffer.byteLength(body),
    };
    request(`${origin}/mcp`, { method: incoming.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  }
  ({ url } = await listen(owner, goBetween));
});

// The others are for what we neither declare nor send: resources, logging, sampling, elicitation, images and audio.
test.for([
  'server-initialize',
  'ping',
  'completion-complete',
  'tools-list',
  'tools-call-simple-text',
  'tools-call-error',
  'tools-call-with-progress',
  'prompts-list',
  'prompts-get-simple',
  'prompts-get-with-args',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
])('%s', async (scenario) => {
  const args = ['server', '--url', url, '--scenario', scenario];
  const suite = fileURLToPath(import.meta.resolve('@modelcontextprotocol/conformance/dist/index.js'));
  const { stdout } = await promisify(execFile)(process.execPath, [suite, ...args], { cwd: scratchFolder() });
  expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
});
