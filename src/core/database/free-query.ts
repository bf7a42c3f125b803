// Runs a query that a model wrote.
import { t } from '@vscode/l10n';
import type { BusinessDatabase } from '../config/evidence-sources.ts';
import { missing, type Context } from '../pipeline/context.ts';
import { isPrivateName } from '../pipeline/mask.ts';
import { attempt, Problem } from '../problem.ts';
import { suggest } from '../text/suggest.ts';
import { showCell } from './cells.ts';
import type { Run } from './database.ts';
import { checkReadOnly } from './read-only.ts';
import { sql, Sql } from './sql.ts';
import { stopperFor } from './stop-query.ts';

function choose({ env }: Context, name: string | undefined): BusinessDatabase {
  if (env.databases.length === 0) throw missing(env, 'database.NAME.url');
  const allowed = env.databases.filter(({ allowsSql }) => allowsSql);
  const candidates = allowed.length > 0 ? allowed : env.databases;
  const [found, another] = name === undefined ? candidates : env.databases.filter((one) => one.name === name);
  const next = suggest(
    name ?? '',
    candidates.map((one) => one.name),
  );
  if (!found) throw new Problem('usage', t`There is no database named ${name!}.`, next);
  if (!found.allowsSql) {
    const key = `env.${env.name}.database.${another ? 'NAME' : found.name}.sql=true`;
    const cause = t`runSql is off for this database, as it shows business data to a model.`;
    throw new Problem('refused', cause, t`Only the user may turn it on, with ${key}.`);
  }
  if (another) throw new Problem('usage', t`There are several databases: name one.`, next);
  return found;
}

/** READ COMMITTED, because under SERIALIZABLE a plain SELECT takes row locks. */
async function beginOnMysql(run: Run, timeout: number): Promise<void> {
  // Each runs only on the server that has that variable.
  await run(sql`SET lock_wait_timeout = ${Math.ceil(timeout / 1000)} /*!50708 , max_execution_time = ${timeout} */
    /*M!100101 , max_statement_time = ${timeout / 1000} */`);
  await run(sql`SET TRANSACTION ISOLATION LEVEL READ COMMITTED`);
  await run(sql`START TRANSACTION READ ONLY`);
}

async function beginOnPostgresql(run: Run, timeout: number, schema: string | undefined): Promise<void> {
  await run(sql`BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY`);
  await run(sql`SET LOCAL statement_timeout = ${timeout}`);
  if (schema) await run(sql`SELECT set_config('search_path', ${schema}, true)`);
}

/** Two columns may have one name. A prefix keeps the end of the name, which masking goes by. */
const distinctNames = (names: string[]) =>
  names.map((name, at) => (names.indexOf(name) < at ? `${at + 1}:${name}` : name));

export async function runFreeQuery(context: Context, name: string | undefined, query: string, maxRows: number) {
  const settings = choose(context, name);
  const database = await context.database(settings);
  const { address, timeout } = database;
  const statement = checkReadOnly(query, address.dialect, (column) => isPrivateName(column, context.env));

  let stop: (() => Promise<unknown>) | undefined;
  async function work(run: Run) {
    await (address.dialect === 'mysql' ? beginOnMysql(run, timeout) : beginOnPostgresql(run, timeout, address.schema));
    stop = await stopperFor(database, run, statement);
    return run(new Sql([statement]), maxRows);
  }
  // The server's own limit comes first, so that it stops the query too. Closing the connection ends the transaction.
  const { columns, rows, cut } = await database.session(work, context.signal, { graceMs: 500 }).finally(async () => {
    // Should this fail, that limit still ends the query.
    if (stop && context.signal.aborted) await attempt(stop());
  });
  const names = distinctNames(columns.map((column) => column.name));
  return {
    database: settings.name,
    columns: names,
    rows: rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [names[at]!, showCell(cell, columns[at]!)]))),
    more: cut === true,
  };
}
