import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { chmod, mkdir } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { hostname } from 'node:os';
import { t } from '@vscode/l10n';
import { writePrivately } from '../../core/private-file.ts';
import { codeOf, Problem } from '../../core/problem.ts';
import {
  announcementPath,
  removeStaleAnnouncements,
  socketPath,
  windowsFolder,
  type Announcement,
} from './announcements.ts';

/** A window's end of the relay. It has no TCP port, which a remote window would forward and announce. */
export class WindowListener {
  /** Short, as a socket's whole path may have only about 100 bytes. */
  readonly id = crypto.randomUUID().slice(0, 8);
  readonly #serve: (client: Socket) => void;
  readonly #clients = new Set<Socket>();
  #server: Server | undefined;
  #latest = Promise.resolve();
  #isClosed = false;

  constructor(serve: (client: Socket) => void) {
    this.#serve = serve;
  }

  /** Makes this the last focused window. It also mends a failed start, or a home folder that was emptied. */
  announce(folders: string[]): Promise<void> {
    const { id } = this;
    const now: Announcement = { v: 1, id, host: hostname(), pid: process.pid, folders, focusedAt: Date.now() };
    const publish = async () => {
      if (!existsSync(announcementPath(id))) await this.#listen();
      await writePrivately(announcementPath(id), JSON.stringify(now));
      if (this.#isClosed) this.dispose();
    };
    return (this.#latest = this.#latest.then(publish, publish));
  }

  async #listen(): Promise<void> {
    const path = socketPath(this.id);
    try {
      this.#server?.close();
      await mkdir(windowsFolder(), { recursive: true, mode: 0o700 });
      await chmod(windowsFolder(), 0o700);
      await removeStaleAnnouncements();
      this.#server = createServer((client) => this.#accept(client)).listen(path);
      await once(this.#server, 'listening');
    } catch (error) {
      const next = t`Make its folder writable, or set TXLENS_HOME to a short path on a local disk.`;
      throw new Problem('config', t`Cannot listen for MCP clients at ${path} (${codeOf(error)}).`, next);
    }
  }

  #accept(client: Socket): void {
    this.#clients.add(client);
    // An error is followed by close.
    client.on('error', () => {}).on('close', () => this.#clients.delete(client));
    this.#serve(client);
  }

  dispose(): void {
    this.#isClosed = true;
    if (!this.#server) return;
    this.#server.close();
    for (const client of this.#clients) client.destroy();
    rmSync(announcementPath(this.id), { force: true });
  }
}
