import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { JSONRPCMessageSchema, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Host } from '../core/pipeline/execute.ts';
import { DRAIN_MS, readLines, toLine } from './lines.ts';
import { MAX_MESSAGE_BYTES, notJson, notJsonRpc, parseMessage, tooLarge } from './messages.ts';
import { MAX_UNREAD_BYTES } from './overload.ts';
import { createServer } from './server.ts';

/** The SDK's stdio transport has no way to be given a parser; see parseMessage. */
class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #input: Readable;
  readonly #output: Writable;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    readLines(this.#input, MAX_MESSAGE_BYTES, (line) => this.#receive(line));
    this.#input.on('end', () => setTimeout(() => void this.close(), DRAIN_MS).unref());
    this.#output.on('error', () => void this.close()).on('drain', () => this.#input.resume());
  }

  async send(message: unknown): Promise<void> {
    this.#output.write(toLine(message));
    if (this.#output.writableLength > MAX_UNREAD_BYTES) this.#input.pause();
  }

  async close(): Promise<void> {
    this.#input.destroy();
    this.onclose?.();
  }

  #receive(line: string | undefined): void {
    if (line === undefined) return void this.send(tooLarge);
    const json = parseMessage(line);
    const message = JSONRPCMessageSchema.safeParse(json);
    if (message.success) this.onmessage?.(message.data);
    else void this.send(json === undefined ? notJson : notJsonRpc);
  }
}

/** Serves one client that sends a message on each line. */
export async function serveLines(host: Host, input: Readable, output: Writable, onEnd?: () => void) {
  const server = createServer(host, onEnd);
  await server.connect(new LineTransport(input, output));
  return server;
}
