import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { freePort, progress, Server } from './processes.ts';
import { program } from './programs.ts';

/** Runs statements as the user `lab` and gives the rows, with tabs between columns. */
export function sql(port: number, statements: string): string {
  const login = ['-h127.0.0.1', `-P${port}`, '-ulab', '-plab'];
  const args = ['--no-defaults', '--default-character-set=utf8mb4', '--skip-column-names', ...login];
  return execFileSync(program('mariadb'), args, { input: statements, encoding: 'utf8' }).trim();
}

export async function startMariaDb(folder: string, owner: AsyncDisposableStack, more: string[] = []): Promise<number> {
  const daemon = program('mariadbd');
  progress('starting MariaDB');
  const port = await freePort();
  const data = `--datadir=${join(folder, 'mariadb')}`;
  const init = join(folder, 'grant.sql');
  execFileSync(program('mariadb-install-db'), ['--no-defaults', data, `--tmpdir=${folder}`, '--skip-test-db'], {
    stdio: 'pipe',
  });
  writeFileSync(init, "GRANT ALL ON *.* TO lab@'127.0.0.1' IDENTIFIED BY 'lab' WITH GRANT OPTION;\n");
  const server = new Server('MariaDB', daemon, [
    '--no-defaults',
    data,
    `--user=${userInfo().username}`,
    '--socket=mariadb.sock',
    `--tmpdir=${folder}`,
    '--bind-address=127.0.0.1',
    `--port=${port}`,
    `--init-file=${init}`,
    '--skip-name-resolve',
    // Each test's own TxLens keeps its idle connections for a while.
    '--max-connections=2000',
    '--character-set-server=utf8mb4',
    '--innodb-flush-log-at-trx-commit=0',
    // MySQL's JDBC driver picks its start-up queries by this number.
    '--version=5.7.19-MariaDB',
    ...more,
  ]);
  await owner.use(server).printed(/ready for connections/);
  return port;
}
