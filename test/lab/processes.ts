import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Jars, compiled classes and installed programs. They outlive a clone, as they are slow to fetch. */
export const cacheFolder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'txlens-lab');

export const progress = (text: string) => process.stderr.write(`[lab] ${text}\n`);

/** What is left to do if this process ends before its owner has been disposed of. The newest goes first. */
const running = new Set<() => void>();
process.on('exit', () => [...running].toReversed().forEach((cleanUp) => cleanUp()));

/** A signal would end the process without running its exit handlers. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
}

export function temporaryFolder(owner: AsyncDisposableStack): string {
  const path = mkdtempSync(join(tmpdir(), 'txlens-'));
  function remove(): void {
    running.delete(remove);
    // A server that has just been killed may still be writing.
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
  running.add(remove);
  owner.defer(remove);
  return path;
}

const handedOut = new Set<number>();

/** A port below the ephemeral range, so that no outgoing connection takes it before its server starts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer().listen(20_000 + Math.floor(Math.random() * 12_000), '127.0.0.1');
    try {
      await once(server, 'listening');
    } catch {
      continue;
    }
    const { port } = server.address() as AddressInfo;
    await once(server.close(), 'close');
    if (!handedOut.has(port)) return (handedOut.add(port), port);
  }
}

const newest = new Map<string, Server>();

/** The last server of this name that this process started. */
export const serverNamed = (name: string) => newest.get(name)!;

/** A server that the lab started. It is killed when disposed, and at the latest when this process exits. */
export class Server {
  readonly name: string;
  child!: ChildProcess;
  output = '';
  #ended!: Promise<unknown>;
  #ready: RegExp | undefined;
  readonly #command: [program: string, args: string[], options: SpawnOptions];
  readonly #kill = () => this.signal('SIGKILL');

  constructor(name: string, program: string, args: string[], options: SpawnOptions = {}) {
    this.name = name;
    this.#command = [program, args, options];
    newest.set(name, this);
    this.#start();
  }

  #start(): void {
    this.output = '';
    this.child = spawn(...this.#command);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => (this.output = (this.output + text).slice(-50_000)));
    }
    running.add(this.#kill);
    this.#ended = once(this.child, 'exit')
      .catch((error: Error) => (this.output += error.message))
      .finally(() => running.delete(this.#kill));
  }

  signal(name: NodeJS.Signals): void {
    // A detached child leads a process group, which holds the processes that it started.
    if (this.#command[2].detached) process.kill(-this.child.pid!, name);
    else this.child.kill(name);
  }

  /** Runs the same command again, and waits for what was first waited for. */
  async restart(): Promise<void> {
    await this[Symbol.asyncDispose]();
    this.#start();
    await this.printed(this.#ready!);
  }

  async printed(pattern: RegExp, seconds = 240): Promise<RegExpExecArray> {
    this.#ready ??= pattern;
    const deadline = Date.now() + seconds * 1000;
    for (;;) {
      const match = pattern.exec(this.output);
      if (match) return match;
      if (!running.has(this.#kill) || Date.now() > deadline) {
        throw new Error(`${this.name} never printed ${pattern}:\n${this.output.slice(-3000)}`);
      }
      await sleep(50);
    }
  }

  async [Symbol.asyncDispose]() {
    if (running.has(this.#kill)) this.#kill();
    await this.#ended;
  }
}
