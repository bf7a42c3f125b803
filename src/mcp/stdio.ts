import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { JSONRPCMessageSchema, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Host } from '../core/pipeline/execute.ts';
import { MAX_MESSAGE_BYTES, notJson, parseMessage, refusal, tooLarge } from './messages.ts';
import { createServer } from './server.ts';

/** How long calls in flight may still answer after stdin closes, as when a script pipes its requests in. */
const DRAIN_MS = 2000;

/** The SDK's stdio transport has no way to be given a parser; see parseMessage. */
class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #input: Readable;
  readonly #output: Writable;
  #line = '';

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    this.#input.setEncoding('utf8').on('data', (chunk: string) => {
      for (const [index, piece] of chunk.split('\n').entries()) {
        if (index > 0) this.#endLine();
        if (this.#line.length <= MAX_MESSAGE_BYTES) this.#line += piece;
      }
    });
    this.#input.on('end', () => {
      this.#endLine();
      setTimeout(() => void this.close(), DRAIN_MS).unref();
    });
    this.#output.on('error', () => void this.close());
  }

  async send(message: unknown): Promise<void> {
    this.#output.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    this.#input.destroy();
    this.onclose?.();
  }

  #endLine(): void {
    const line = this.#line;
    this.#line = '';
    if (line.length > MAX_MESSAGE_BYTES) return void this.send(tooLarge);
    if (!line.trim()) return;
    const json = parseMessage(line);
    const message = JSONRPCMessageSchema.safeParse(json);
    if (message.success) this.onmessage?.(message.data);
    else void this.send(json === undefined ? notJson : refusal('The message is not a JSON-RPC 2.0 message.'));
  }
}

export async function serveStdio(host: Host): Promise<void> {
  await createServer(host).connect(new LineTransport(process.stdin, process.stdout));
}
