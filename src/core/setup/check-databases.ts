import { t } from '@vscode/l10n';
import type { BusinessDatabase, DatabaseLogin, StoreSettings } from '../config/evidence-sources.ts';
import { showDatabase } from '../config/jdbc.ts';
import { sql } from '../database/sql.ts';
import { readUndoTable } from '../diagnosis/undo/undo-table.ts';
import type { Context } from '../pipeline/context.ts';
import { check, type Check, type Verdict } from './check.ts';

const tested = ({ key, address }: DatabaseLogin) => ({
  setting: `${key}.url`,
  target: address.dialect === 'unsupported' ? address.what : showDatabase(address),
});

async function connect(login: DatabaseLogin, context: Context): Promise<Verdict> {
  const { rows } = await (await context.database(login)).read(sql`SELECT VERSION()`, context.signal);
  const version = /\d[\d.]*(-MariaDB)?/.exec(String(rows[0]?.[0]))?.[0] ?? '?';
  return { status: 'works', found: t`Version ${version}, as ${login.username ?? '?'}.` };
}

export async function checkDatabase(settings: BusinessDatabase, context: Context): Promise<Check[]> {
  const connection = await check({ part: 'database', ...tested(settings) }, () => connect(settings, context));
  if (connection.status === 'fails') return [connection];
  const { key, name, undoTable } = settings;
  const undo = await check({ part: 'undo', setting: `${key}.url`, target: `${name}.${undoTable}` }, async () => {
    const { missing } = await readUndoTable(await context.database(settings), undoTable, '', context.signal);
    if (!missing) return { status: 'works', found: t`It can be read.` };
    const next = t`AT mode needs one. If it has another name, set ${`${key}.undo_table`}.`;
    return { status: 'partly', found: t`${name} has no table ${undoTable}.`, next };
  });
  return [connection, undo];
}

export async function checkStore(settings: StoreSettings, context: Context): Promise<Check[]> {
  const tables = Object.values(settings.tables);
  const store = check({ part: 'store', ...tested(settings) }, async () => {
    const database = await context.database(settings);
    for (const table of tables)
      await database.read(sql`SELECT xid FROM ${database.table(table)} LIMIT 1`, context.signal);
    return { status: 'works', found: t`These can be read: ${tables.join(', ')}.` };
  });
  const { repairLogin } = settings;
  if (!repairLogin || repairLogin.username === settings.username) return [await store];
  return Promise.all([store, check({ part: 'store', ...tested(repairLogin) }, () => connect(repairLogin, context))]);
}
