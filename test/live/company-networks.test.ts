// Real databases behind a private CA, and real servers on IPv6.
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { startZooKeeper } from '../lab/dubbo/providers.ts';
import { sql, startMariaDb } from '../lab/mariadb.ts';
import { startPostgresql } from '../lab/postgresql.ts';
import { temporaryFolder } from '../lab/processes.ts';
import { privateCa } from '../stand-ins/company-network.ts';
import { core, fileOwner, testOwner } from '../support/core.ts';

const owner = fileOwner();
const ca = privateCa();
/** It is not for 127.0.0.1. */
const tls = ca.issue('DNS:localhost,IP:::1');
const ports = { mysql: 0, postgresql: 0 };

beforeAll(async () => {
  const options = [`--ssl-cert=${tls.certFile}`, `--ssl-key=${tls.keyFile}`, '--bind-address=127.0.0.1,::1'];
  ports.mysql = await startMariaDb(temporaryFolder(owner), owner, options);
  sql(ports.mysql, "CREATE DATABASE shop; GRANT SELECT ON shop.* TO lab@'::1' IDENTIFIED BY 'lab'");
  ports.postgresql = await startPostgresql(owner, tls);
});
afterEach(() => void vi.unstubAllEnvs());

function select(url: string, more = {}, query = 'SELECT 40 + 2 AS answer') {
  const keys = {
    'database.a.url': url,
    'database.a.username': 'lab',
    'database.a.password': 'lab',
    'database.a.sql': true,
  };
  return core({ a: { ...keys, ...more } }).text('runSql', { database: 'a', sql: query });
}

describe.for([
  ['mysql', 'shop?sslMode=VERIFY_IDENTITY'],
  ['postgresql', 'postgres?sslmode=verify-full'],
] as const)('%s', ([dialect, rest]) => {
  const at = (host: string) => `jdbc:${dialect}://${host}:${ports[dialect]}/${rest}`;

  test.for(['localhost', '[::1]'])('on %s is trusted with ca_file, and not without', async (host) => {
    expect(await select(at(host), { ca_file: ca.file })).toMatch(/^42$/m);
    expect(await select(at(host))).toMatch(/no trusted authority.*ca_file/s);
  });

  test('is refused at an address that its certificate does not name', async () => {
    expect(await select(at('127.0.0.1'), { ca_file: ca.file })).toContain('is for another host');
  });
});

test("PostgreSQL's variables change nothing", async () => {
  const variables = {
    PGOPTIONS: '-c search_path=pg_catalog',
    PGSSLNEGOTIATION: 'direct',
    PGREPLICATION: 'database',
    PGCLIENT_ENCODING: 'latin1',
    PGUSER: 'lab',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const url = `jdbc:postgresql://127.0.0.1:${ports.postgresql}/postgres?sslmode=disable`;
  expect(await select(url, {}, "SELECT concat(current_schema, '库') AS answer")).toContain('public库');
  expect(await select(url, { 'database.a.username': '' })).toContain('denied access');
});

test('ZooKeeper is read on IPv6', async () => {
  const own = testOwner();
  const { port } = await startZooKeeper(temporaryFolder(own), own, undefined, { clientPortAddress: '::1' });
  const { problem } = core({ a: { registry: `zookeeper://[::1]:${port}` } });
  expect((await problem('dubbo_list_services')).cause).toContain('has no node /dubbo');
});
