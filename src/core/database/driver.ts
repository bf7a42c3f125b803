// What a database driver gives the rest of the core.
import type { Socket } from 'node:net';
import type { JdbcAddress } from '../config/jdbc.ts';
import type { Cell } from './sql.ts';

/** A `timestamp` is one that JDBC reads as java.sql.Timestamp, and an `instant` carries its offset. */
export type ColumnKind =
  | 'integer'
  | 'decimal'
  | 'float'
  | 'double'
  | 'boolean'
  | 'bits'
  | 'text'
  | 'bytes'
  | 'date'
  | 'year'
  | 'time'
  | 'datetime'
  | 'timestamp'
  | 'instant'
  | 'other';

export interface Column {
  name: string;
  kind: ColumnKind;
  /** The java.sql.Types codes that JDBC drivers report for it. Empty where we do not know them. */
  jdbcTypes: number[];
  unsigned?: boolean;
}

interface Receiver {
  /** Called before the first row. */
  columns(columns: Column[]): void;
  row(cells: Cell[]): void;
}

export interface Session {
  /** Sends one statement, and gives the number of rows that it changed. */
  run(text: string, values: Cell[], receiver: Receiver): Promise<number>;
  /** Says goodbye, as MySQL logs a dropped connection. */
  end(): void;
}

interface Login {
  address: JdbcAddress;
  username: string | undefined;
  password: string | undefined;
  tls: { rejectUnauthorized: boolean; ca?: string[] | undefined } | undefined;
}

export type Failure = 'no-tls' | 'login' | 'no-table' | 'timeout' | 'server';

export interface Driver {
  /** The socket is not connected yet. It is ours, so that a deadline or a cancellation can always end it. */
  open(socket: Socket, login: Login): Promise<Session>;
  /** Undefined for a failure of the network, not of the server. */
  classify(error: Error): Failure | undefined;
}
