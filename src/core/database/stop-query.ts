// A server goes on with a query whose connection has closed, so a cancelled one is stopped from another connection.
import type { Database, Run } from './database.ts';
import { sql } from './sql.ts';

const NEVER = new AbortController().signal;

/**
 * Gives a function that stops `statement` on this connection. Behind a balancer the same id may be somebody else's on
 * another server, so the statement's text must match too. The server keeps only the start of a long one.
 */
export async function stopperFor(database: Database, run: Run, statement: string): Promise<() => Promise<unknown>> {
  const isMysql = database.address.dialect === 'mysql';
  const { rows } = await run(isMysql ? sql`SELECT CONNECTION_ID()` : sql`SELECT pg_backend_pid()`);
  const id = Number(rows[0]?.[0]);

  async function stop(runOther: Run): Promise<void> {
    const running = await runOther(
      isMysql
        ? sql`SELECT info FROM information_schema.processlist WHERE id = ${id}`
        : sql`SELECT query FROM pg_stat_activity WHERE pid = ${id}`,
    );
    const text = running.rows[0]?.[0]?.toString().trim();
    if (!text || !statement.trim().startsWith(text)) return;
    await runOther(isMysql ? sql`KILL QUERY ${id}` : sql`SELECT pg_cancel_backend(${id})`);
  }
  return () => database.session(stop, NEVER);
}
