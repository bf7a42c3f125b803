import { createConnection, type FieldPacket, type ResultSetHeader } from 'mysql2';
import { codeOf } from '../problem.ts';
import type { Column, ColumnKind, Driver, Failure, Session } from './driver.ts';
import type { Cell } from './sql.ts';

const BINARY_CHARSET = 63;
const UNSIGNED_FLAG = 32;

/** By the protocol's type code. Drivers differ over TINYINT(1), YEAR and unsigned columns. */
const types = new Map<number | undefined, [ColumnKind, ...jdbcTypes: number[]]>([
  [1, ['integer', -6, -7, 16]],
  [2, ['integer', 5]],
  [3, ['integer', 4]],
  [9, ['integer', 4]],
  [8, ['integer', -5]],
  [246, ['decimal', 3, 2]],
  [4, ['float', 7, 6]],
  [5, ['double', 8]],
  [16, ['bits', -7, 16, -3]],
  [10, ['date', 91]],
  [13, ['year', 91, 5]],
  [11, ['time', 92]],
  [12, ['datetime', 93]],
  [7, ['timestamp', 93]],
  [245, ['text']],
  [255, ['other']],
]);

function toColumn({ name, columnType, characterSet, flags }: FieldPacket): Column {
  const [kind, ...jdbcTypes] = types.get(columnType) ?? [characterSet === BINARY_CHARSET ? 'bytes' : 'text'];
  const unsigned = kind === 'integer' && (Number(flags) & UNSIGNED_FLAG) !== 0;
  return { name, kind, unsigned, jdbcTypes: unsigned ? [...jdbcTypes, 5, 4, -5] : jdbcTypes };
}

function toCell(value: unknown): Cell {
  if (value === null || typeof value === 'string' || Buffer.isBuffer(value)) return value;
  return typeof value === 'number' ? String(value) : JSON.stringify(value);
}

const failures = new Map<string, Failure>([
  ['HANDSHAKE_NO_SSL_SUPPORT', 'no-tls'],
  ['ER_ACCESS_DENIED_ERROR', 'login'],
  ['ER_DBACCESS_DENIED_ERROR', 'login'],
  ['ER_TABLEACCESS_DENIED_ERROR', 'login'],
  ['ER_NO_SUCH_TABLE', 'no-table'],
]);
/** MySQL's and MariaDB's numbers for a statement that ran out of time. */
const timeouts = new Set<unknown>([3024, 1969]);
/** The same for a connection that the server ended. */
const goodbyes = new Set<unknown>([4031, 1927, 1053]);

export const driver: Driver = {
  async open(socket, { address, username, password, tls }) {
    const connection = createConnection({
      // The driver gives TLS no name for an IP address, and Node 22 would then check the certificate against localhost.
      stream: Object.assign(socket.connect(address.hosts[0]), { _host: address.hosts[0].host }),
      host: address.hosts[0].host,
      database: address.database,
      user: username,
      password,
      ssl: tls && { ...tls, verifyIdentity: tls.rejectUnauthorized },
      charset: 'utf8mb4',
      connectTimeout: 0,
      supportBigNumbers: true,
      bigNumberStrings: true,
      dateStrings: true,
      jsonStrings: true,
      rowsAsArray: true,
      // The server's own limit is shared with the applications.
      maxPreparedStatements: 32,
      flags: ['-LOCAL_FILES'],
    });
    // A lost connection is reported here, and not to the statement that was running.
    let fail: (error: Error) => void;
    connection.on('error', (error: Error) => (fail(error), socket.destroy()));

    const run: Session['run'] = (text, values, receiver) =>
      new Promise((resolve, reject) => {
        fail = reject;
        let changed = 0;
        // Values go to the server apart from the text. The driver's own escaping depends on the server's mode.
        (values.length > 0 ? connection.execute(text, values) : connection.query(text))
          .on('fields', (fields?: FieldPacket[]) => fields && receiver.columns(fields.map(toColumn)))
          .on('result', (row: unknown[] | ResultSetHeader) => {
            if (Array.isArray(row)) receiver.row(row.map(toCell));
            else changed = row.affectedRows;
          })
          .on('error', reject)
          .on('end', () => resolve(changed));
      });
    await new Promise((resolve, reject) => ((fail = reject), connection.once('connect', resolve)));
    // Where autocommit is off by default, a read would open a transaction that goes stale and blocks ALTER TABLE.
    await run('SET autocommit = 1', [], { columns() {}, row() {} });
    return { run, end: () => connection.end() };
  },

  classify(error) {
    if ('errno' in error && timeouts.has(error.errno)) return 'timeout';
    if ('errno' in error && goodbyes.has(error.errno)) return undefined;
    return failures.get(codeOf(error)) ?? ('sqlState' in error ? 'server' : undefined);
  },
};
