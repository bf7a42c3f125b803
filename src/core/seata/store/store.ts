import type { DatabaseLogin, StoreSettings } from '../../config/evidence-sources.ts';
import { showDatabase } from '../../config/jdbc.ts';
import type { Database, Rows } from '../../database/database.ts';
import { joined, sql, type Sql } from '../../database/sql.ts';
import { attempt, isProblem } from '../../problem.ts';
import { QueuedReads } from '../queued-reads.ts';

export type OpenStore = (login: DatabaseLogin) => Promise<Database>;

export interface Tables {
  global: Sql;
  branch: Sql;
  lock: Sql;
  isMysql: boolean;
}

export type Fields = Record<string, string | undefined>;

/** Each row by its columns' names. */
const toFields = ({ columns, rows }: Rows): Fields[] =>
  rows.map((cells) => Object.fromEntries(columns.map((column, at) => [column.name, cells[at]?.toString()])));

/** The three tables of Seata's db store. Queries name only the columns that every release since 1.0 has. */
export class Store {
  readonly settings: StoreSettings;
  readonly #open: OpenStore;
  readonly #reads = new QueuedReads<Rows>();

  constructor(settings: StoreSettings, open: OpenStore) {
    this.settings = settings;
    this.#open = open;
  }

  get url(): string {
    const { address } = this.settings;
    return address.dialect === 'unsupported' ? address.what : showDatabase(address);
  }

  openForRepair(): Promise<Database> {
    return this.#open(this.settings.repairLogin!);
  }

  async read(build: (tables: Tables) => Sql, signal: AbortSignal): Promise<Fields[]> {
    const database = await this.#open(this.settings);
    const { global, branch, lock } = this.settings.tables;
    const tables = {
      global: database.table(global),
      branch: database.table(branch),
      lock: database.table(lock),
      isMysql: database.address.dialect === 'mysql',
    };
    const query = build(tables);
    return toFields(await this.#reads.read(JSON.stringify(query), signal, (all) => database.read(query, all)));
  }

  /** With no xids, whether there is any transaction at all. */
  async hasAny(xids: string[] | undefined, signal: AbortSignal): Promise<boolean> {
    const among = xids ? sql`WHERE xid IN (${joined(xids)})` : sql``;
    return (await this.read(({ global }) => sql`SELECT xid FROM ${global} ${among} LIMIT 1`, signal)).length > 0;
  }

  async hasLocks(signal: AbortSignal): Promise<boolean> {
    return (await this.read(({ lock }) => sql`SELECT xid FROM ${lock} LIMIT 1`, signal)).length > 0;
  }

  async probe(signal: AbortSignal): Promise<{ url: string; problem: string | undefined }> {
    const answer = await attempt(this.hasAny(undefined, signal));
    return { url: this.url, problem: isProblem(answer) ? answer.message : undefined };
  }
}
