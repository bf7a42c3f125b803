import { userInfo } from 'node:os';
import { Client, DatabaseError, Query, type FieldDef, type QueryArrayConfig } from 'pg';
import type { Column, ColumnKind, Driver, Failure } from './driver.ts';
import type { Cell } from './sql.ts';

const BYTEA = 17;

/** By the type's oid. */
const types = new Map<number, [ColumnKind, ...jdbcTypes: number[]]>([
  [16, ['boolean', -7, 16]],
  [21, ['integer', 5]],
  [23, ['integer', 4]],
  [20, ['integer', -5]],
  [1700, ['decimal', 2, 3]],
  [700, ['float', 7]],
  [701, ['double', 8]],
  [BYTEA, ['bytes']],
  [1082, ['date', 91]],
  [1083, ['time', 92]],
  [1114, ['timestamp', 93]],
  [1184, ['instant', 93, 2014]],
]);

function toColumn({ name, dataTypeID }: FieldDef): Column {
  const [kind, ...jdbcTypes] = types.get(dataTypeID) ?? ['text'];
  return { name, kind, jdbcTypes };
}

/** Values keep the server's own text. The driver would round numbers and move times into this machine's zone. */
const asSent = {
  getTypeParser: (oid: number) => (text: string) => (oid === BYTEA ? Buffer.from(text.slice(2), 'hex') : text),
};

const failures = new Map<string | undefined, Failure>([
  ['28000', 'login'],
  ['28P01', 'login'],
  ['42501', 'login'],
  ['42P01', 'no-table'],
  ['57014', 'timeout'],
]);

export const driver: Driver = {
  async open(socket, { address, username, password, tls }) {
    // Nothing is SET for the session: behind a pooler, it would reach the applications' own connections.
    const client = new Client({
      ...address.hosts[0],
      stream: () => socket,
      database: address.database,
      // What is left out here, the driver takes from PGUSER and its like. JDBC's default is the account's name.
      user: username ?? userInfo().username,
      sslnegotiation: 'postgres',
      client_encoding: 'utf8',
      // As a function, so that the driver does not look for another password in this machine's settings.
      password: () => password ?? '',
      ssl: tls ?? false,
      application_name: 'txlens',
      types: asSent,
    });
    // No setting keeps PGOPTIONS and PGREPLICATION out.
    const { connectionParameters } = client as unknown as { connectionParameters: object };
    Object.assign(connectionParameters, { options: undefined, replication: undefined });
    // A running statement gets the same error, and the closed socket tells the pool.
    client.on('error', () => socket.destroy());
    await client.connect();

    return {
      run: (text, values, receiver) =>
        new Promise((resolve, reject) => {
          // The extended protocol refuses a second statement.
          const config = { text, values, rowMode: 'array', queryMode: 'extended' } as QueryArrayConfig;
          let described = false;
          function describe(result: { fields: FieldDef[] } | undefined): void {
            if (!described && result) receiver.columns(result.fields.map(toColumn));
            described = true;
          }
          client
            .query(new Query<Cell[]>(config))
            .on('row', (row, result) => (describe(result), receiver.row(row)))
            .on('error', reject)
            .on('end', (result) => (describe(result), resolve(result.rowCount ?? 0)));
        }),
      end: () => void client.end(),
    };
  },

  classify(error) {
    if (error.message.includes('does not support SSL')) return 'no-tls';
    // Class 57P is the server ending the connection.
    if (!(error instanceof DatabaseError) || error.code?.startsWith('57P')) return undefined;
    return failures.get(error.code) ?? 'server';
  },
};
