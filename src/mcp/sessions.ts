import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';

export const MAX_SESSIONS = 200;

interface Session {
  transport: Transport;
  openRequests: number;
  /** Where all of an SSE client's replies go. */
  events: ServerResponse | undefined;
}

/** The HTTP clients, the least recently used first. Many clients leave without ending their session. */
export class Sessions {
  readonly #sessions = new Map<string, Session>();

  /** When full, the longest idle session makes way. Its client gets a 404 and, by the protocol, starts a new one. */
  makeRoom(): boolean {
    if (this.#sessions.size < MAX_SESSIONS) return true;
    const [id, idle] = this.#sessions.entries().find(([, session]) => session.openRequests === 0) ?? [];
    if (id === undefined) return false;
    this.#sessions.delete(id);
    void idle?.transport.close();
    return true;
  }

  add(id: string, transport: Transport, events?: ServerResponse): void {
    this.#sessions.set(id, { transport, openRequests: 0, events });
  }

  remove(id: string): void {
    this.#sessions.delete(id);
  }

  /** Gives the session's transport, and counts it as busy until the response ends. */
  use(id: string, response: ServerResponse): Transport | undefined {
    const session = this.#sessions.get(id);
    if (!session) return undefined;
    this.#sessions.delete(id);
    this.#sessions.set(id, session);
    session.openRequests++;
    finished(response, () => session.openRequests--);
    return session.transport;
  }

  unreadBytes(id: string): number {
    return this.#sessions.get(id)?.events?.writableLength ?? 0;
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map(({ transport }) => transport.close()));
  }
}
