import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ErrorCode, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { isRecord } from '../core/text/json.ts';

const CANCELLED = 'notifications/cancelled';

/** The SDK never answers a cancelled request, and so would keep its socket, its timer and its session for ever. */
export class StreamableTransport extends StreamableHTTPServerTransport {
  /** The requests with no answer yet. Each has the set of those that share its response, as a batch's do. */
  readonly #unanswered = new Map<RequestId, Set<RequestId>>();

  async serve(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    const messages = [body].flat().filter(isRecord);
    const ids = new Set(messages.flatMap(({ id, method }) => (method && id !== undefined ? [id as RequestId] : [])));
    for (const id of ids) this.#unanswered.set(id, ids);
    // We keep no events to resume from, so a reply whose connection is gone can never arrive. Its call must not go on.
    finished(response, () => {
      for (const requestId of ids) {
        if (response.writableEnded) this.#forget(requestId);
        else this.#cancel(requestId);
      }
    });
    const served = this.handleRequest(request, response, body);
    for (const { method, params } of messages) {
      if (method === CANCELLED && isRecord(params)) this.#cancel(params.requestId as RequestId);
    }
    return served;
  }

  override send(...[message, options]: Parameters<StreamableHTTPServerTransport['send']>): Promise<void> {
    if (!('method' in message) && message.id !== undefined) this.#forget(message.id);
    return super.send(message, options);
  }

  #forget(id: RequestId): void {
    this.#unanswered.get(id)?.delete(id);
    this.#unanswered.delete(id);
  }

  #cancel(id: RequestId): void {
    const batch = this.#unanswered.get(id);
    if (!batch) return;
    this.onmessage?.({ jsonrpc: '2.0', method: CANCELLED, params: { requestId: id } });
    if (batch.size === 1) this.closeSSEStream(id);
    // Only an answer makes the SDK forget a request. With the stream closed it goes nowhere, as the protocol wants.
    const error = { code: ErrorCode.ConnectionClosed, message: 'The request was cancelled.' };
    this.send({ jsonrpc: '2.0', id, error }).catch(() => {});
  }
}
