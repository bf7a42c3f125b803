import { execFileSync } from 'node:child_process';
import { chownSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, progress, Server, temporaryFolder } from './processes.ts';
import { program } from './programs.ts';

/** PostgreSQL refuses to run as root. */
const account = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

/** Runs statements as the user `lab` and gives the rows, with tabs between columns. */
export function psql(port: number, database: string, statements: string): string {
  const args = ['-XAtq', '-F\t', '-vON_ERROR_STOP=1', `postgresql://lab:lab@127.0.0.1:${port}/${database}`];
  const env = { ...process.env, PGCLIENTENCODING: 'UTF8' };
  return execFileSync(program('psql'), args, { input: statements, encoding: 'utf8', env }).trim();
}

export async function startPostgresql(
  owner: AsyncDisposableStack,
  tls?: { cert: string; key: string },
): Promise<number> {
  const [initdb, postgres] = [program('initdb'), program('postgres')];
  progress('starting PostgreSQL');
  const port = await freePort();
  const cwd = temporaryFolder(owner);
  if (account) chownSync(cwd, account.uid, account.gid);
  writeFileSync(join(cwd, 'password'), 'lab');
  const login = ['--username=lab', '--pwfile=password', '--auth=scram-sha-256'];
  execFileSync(initdb, ['-D', 'data', '--no-sync', '--encoding=UTF8', '--locale=C', ...login], {
    cwd,
    ...account,
    stdio: 'pipe',
  });
  const settings = ['-h', '127.0.0.1', '-p', String(port), '-k', '', '-F', '-c', 'timezone=UTC'];
  if (tls) {
    for (const [name, text] of Object.entries({ 'server.crt': tls.cert, 'server.key': tls.key })) {
      writeFileSync(join(cwd, 'data', name), text, { mode: 0o600 });
      if (account) chownSync(join(cwd, 'data', name), account.uid, account.gid);
    }
    settings.push('-l', '-h', '127.0.0.1,::1');
  }
  const server = new Server('PostgreSQL', postgres, ['-D', 'data', ...settings], { cwd, ...account, detached: true });
  await owner.use(server).printed(/ready to accept connections/);
  return port;
}
