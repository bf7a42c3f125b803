// Ways to bring the built command to a halt at a chosen step, from outside it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { vi } from 'vitest';
import { tcpServer } from '../stand-ins/listen.ts';
import { txlens } from './cli.ts';
import { scratchFolder } from './core.ts';
import { cli } from './mcp.ts';

/** Stands before a server on loopback, and holds back one request, or only its reply. */
export async function gate(owner: AsyncDisposableStack, port: number) {
  let trap: { part: 'request' | 'reply'; matches: (request: string) => boolean; spring: () => void } | undefined;
  let opened = Promise.withResolvers<void>();
  const server = await tcpServer(owner, (client) => {
    const target = connect(port, '127.0.0.1').on('error', () => client.destroy());
    let holdsReply: (() => void) | undefined;
    client.on('close', () => target.destroy());
    client.on('data', (chunk: Buffer) => {
      const caught = trap?.matches(chunk.toString('latin1')) ? trap : undefined;
      if (caught) trap = undefined;
      if (caught?.part === 'request') {
        caught.spring();
        return void opened.promise.then(() => target.write(chunk));
      }
      holdsReply ??= caught?.spring;
      target.write(chunk);
    });
    target.on('data', (chunk: Buffer) => {
      holdsReply?.();
      void (holdsReply ? opened.promise : Promise.resolve()).then(() => client.write(chunk));
    });
  });
  return {
    ...server,
    /** Settles once that part of the first matching exchange is being held. */
    hold(part: 'request' | 'reply', matches: (request: string) => boolean) {
      opened = Promise.withResolvers();
      return new Promise<void>((spring) => (trap = { part, matches, spring }));
    },
    release: () => opened.resolve(),
  };
}

/** With a Linux lease, whoever opens the file to write waits. Settles once someone does. */
export async function holdFile(owner: AsyncDisposableStack, path: string) {
  const script =
    '$| = 1; $SIG{IO} = sub { print "wanted" }; open F, $ARGV[0]; sleep 1 until fcntl F, 1024, 0; print "held"; sleep 99 while 1';
  const holder = spawn('perl', ['-e', script, path]);
  const release = () => void holder.kill();
  owner.defer(release);
  await once(holder.stdout, 'data');
  return { wanted: once(holder.stdout, 'data'), release };
}

/** The command stops catching it at the first signal, so that a second one ends it. */
function catchesSigterm(pid: number): boolean {
  const [, mask] = /SigCgt:\s*(\w+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))!;
  return (BigInt(`0x${mask}`) & (1n << 14n)) !== 0n;
}

/** A home folder of one test's own, and the command on it. */
export function ownHome(owner: AsyncDisposableStack, config: string, more: NodeJS.ProcessEnv = {}) {
  const home = scratchFolder();
  const auditLog = join(home, 'audit.jsonl');
  const env = { TXLENS_HOME: home, ...more };
  writeFileSync(auditLog, '');

  function start(args: string[]) {
    const child = spawn(process.execPath, [cli, '--config', config, ...args], { env: { ...process.env, ...env } });
    owner.defer(() => void child.kill('SIGKILL'));
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => (output += text));
    const ended = once(child, 'close');

    /** `release` lets the held step go on, once the signal has been taken in. */
    async function stop(signal: NodeJS.Signals, release = () => {}) {
      child.kill(signal);
      const hasSeen = () => child.exitCode !== null || child.signalCode || !catchesSigterm(child.pid!);
      if (signal !== 'SIGKILL') await vi.waitUntil(hasSeen, { timeout: 20_000, interval: 5 }).then(release);
      await ended;
    }
    return { child, stop, output: () => output };
  }
  /** A client's server, with one call under way. */
  function startCall(name: string, input: object) {
    const server = start(['mcp']);
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
    server.child.stdin.write(`${JSON.stringify(request)}\n`);
    return server;
  }
  return {
    home,
    auditLog,
    start,
    startCall,
    run: (...args: string[]) => txlens(['--config', config, ...args], { env }),
    hasLogged: (event: string) => readFileSync(auditLog, 'utf8').includes(`"event":"${event}"`),
  };
}
