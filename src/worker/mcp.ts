import { once } from 'node:events';
import { PassThrough, Writable } from 'node:stream';
import type { Host } from '../core/pipeline/execute.ts';
import type { Caller } from './calls.ts';

/** A socket cannot move between threads, so the extension passes each client's text in and out. */
export function mcpCalls(host: Host) {
  const inputs = new Map<string, PassThrough>();
  return {
    /** Lasts until it is cancelled, which ends the client's calls and approvals. Each notice is a line for the client. */
    async serveMcpClient(client: string, { signal, notify }: Caller<{ message: string }>): Promise<void> {
      const left = once(signal, 'abort');
      const input = new PassThrough();
      inputs.set(client, input);
      const output = new Writable({
        decodeStrings: false,
        write(message: string, _encoding, done) {
          notify({ message });
          done();
        },
      });
      const { serveLines } = await import('../mcp/stdio.ts');
      const server = await serveLines(host, input, output);
      await left;
      inputs.delete(client);
      await server.close();
    },
    fromMcpClient: ({ client, text }: { client: string; text: string }) => void inputs.get(client)?.write(text),
  };
}
