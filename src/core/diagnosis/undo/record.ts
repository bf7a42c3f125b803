// Decodes an undo record into the statements that it can undo.
import { t } from '@vscode/l10n';
import { messageOf, Problem } from '../../problem.ts';
import { isRecord } from '../../text/json.ts';
import { readJsonb } from './jsonb.ts';
import { unpack } from './unpack.ts';
import { corrupt, JavaNumber, Moment, OPAQUE, type Value } from './values.ts';

export interface Field {
  name: string;
  isKey: boolean;
  /** Its code in java.sql.Types. */
  jdbcType: number;
  value: Value;
}

export interface Statement {
  table: string;
  before: Field[][];
  after: Field[][];
}

// Numbers are put in quotes first, so that they keep their digits. Neither pattern can match inside a string, where a
// quote has a backslash before it.
const jacksonNumber = /(\["java\.(?:lang|math)\.\w+",)(-?\d[\d.]*(?:E[+-]?\d+)?)\]/g;
const fastjsonValue = /"(value|branchId)":(?:x'([\dA-F]*)'|(-?\d[\d.]*(?:E[+-]?\d+)?)([LFDSB]?))/g;
const suffixes: Record<string, string> = { L: 'Long', F: 'Float', D: 'Double', S: 'Short', B: 'Byte' };

/** fastjson's text is not JSON. Its values are rewritten as jackson would give them. */
function asJackson(_: string, key: string, hex: string | undefined, digits: string, suffix: string): string {
  if (hex !== undefined) return `"${key}":["[B","${Buffer.from(hex, 'hex').toString('base64')}"]`;
  const whole = /\D/.test(digits.replace('-', '')) ? undefined : BigInt(digits);
  const fits = (bits: number) => whole !== undefined && BigInt.asIntN(bits, whole) === whole;
  const bare = fits(32) ? 'Integer' : fits(64) ? 'Long' : whole === undefined ? 'BigDecimal' : 'BigInteger';
  return `"${key}":["java.lang.${suffixes[suffix] ?? bare}","${digits.replace(/\.$/, '')}"]`;
}

const parsers = new Map<string, (bytes: Buffer) => unknown>([
  ['jackson', (bytes) => JSON.parse(bytes.toString().replace(jacksonNumber, '$1"$2"]'))],
  ['fastjson', (bytes) => JSON.parse(bytes.toString().replace(fastjsonValue, asJackson))],
  ['fastjson2', readJsonb],
]);

/** jackson's [class, value]. */
function fromTyped(type: string, inner: unknown): Value {
  const simple = type.slice(type.lastIndexOf('.') + 1);
  if (typeof inner === 'string') {
    if (type === '[B' || simple === 'SerialBlob') return Buffer.from(inner, 'base64');
    return /^java\.(lang|math)\./.test(type) ? new JavaNumber(inner, simple) : inner;
  }
  const [milliseconds, nanos = 0, ...rest] = [inner].flat();
  const isMoment = ['Timestamp', 'LocalDateTime', 'Date'].includes(simple) && rest.length === 0;
  return isMoment && typeof milliseconds === 'number' ? new Moment(milliseconds, Number(nanos)) : OPAQUE;
}

function toValue(raw: unknown): Value {
  if (raw === undefined || raw === null) return null;
  if (typeof raw === 'string' || typeof raw === 'boolean') return raw;
  if (typeof raw === 'number') return new JavaNumber(String(raw), Number.isInteger(raw) ? 'Integer' : 'Double');
  if (Buffer.isBuffer(raw) || raw instanceof JavaNumber || raw instanceof Moment) return raw;
  if (Array.isArray(raw)) return raw.length === 2 && typeof raw[0] === 'string' ? fromTyped(raw[0], raw[1]) : OPAQUE;
  // PostgreSQL's driver wraps json and the like in a PGobject.
  return isRecord(raw) && typeof raw.type === 'string' && typeof raw.value === 'string' ? raw.value : OPAQUE;
}

/** Even a reference takes a few bytes, so a record has fewer items than bytes unless its references multiply. */
function toStatements(root: unknown, itemsLeft: number): Statement[] {
  /** Both fastjsons write an object that they have met before as a path to it. */
  function follow(node: unknown): unknown {
    if (!isRecord(node) || typeof node.$ref !== 'string') return node;
    const steps = node.$ref.match(/\w+/g) ?? [];
    return steps.reduce((found, step) => (found as Record<string, unknown>)[step], root);
  }
  function member(node: unknown, key: string): unknown {
    if (!isRecord(node)) throw new TypeError(`no ${key}`);
    return follow(node[key]);
  }
  function items(node: unknown, key: string): unknown[] {
    const found = member(node, key) ?? [];
    const list: unknown = Array.isArray(found) && typeof found[0] === 'string' ? found[1] : found;
    if (!Array.isArray(list)) throw new TypeError(`no ${key}`);
    if ((itemsLeft -= list.length) < 0) throw new RangeError('too many references');
    return list.map(follow);
  }
  function text(node: unknown, key: string): string {
    const found = member(node, key);
    if (typeof found !== 'string' || !found) throw new TypeError(`no ${key}`);
    return found;
  }
  function toRow(row: unknown): Field[] {
    const fields = items(row, 'fields').map((field): Field => ({
      name: text(field, 'name'),
      // fastjson2 writes an enum as its ordinal.
      isKey: ['PRIMARY_KEY', 'PrimaryKey', 1].includes(member(field, 'keyType') as string),
      jdbcType: Number(member(field, 'type') ?? 0),
      value: toValue(member(field, 'value')),
    }));
    if (!fields.some(({ isKey }) => isKey)) throw new TypeError('a row has no key');
    return fields;
  }
  const rowsOf = (image: unknown) => (image ? items(image, 'rows').map(toRow) : []);
  return items(root, 'sqlUndoLogs').map((statement) => ({
    table: text(statement, 'tableName'),
    before: rowsOf(member(statement, 'beforeImage')),
    after: rowsOf(member(statement, 'afterImage')),
  }));
}

export function decodeRecord(packed: Buffer, serializer: string, compressor: string): Statement[] {
  const parse = parsers.get(serializer.toLowerCase());
  if (!parse) {
    const cause = t`The undo record was written by ${serializer}, which TxLens cannot read.`;
    throw new Problem('unsupported', cause, t`It reads jackson, fastjson and fastjson2. Look into the rows by hand.`);
  }
  const bytes = unpack(packed, compressor);
  try {
    return toStatements(parse(bytes), bytes.length);
  } catch (error) {
    // JSON's own message quotes the record, which may hold private values.
    throw corrupt(error instanceof SyntaxError ? serializer : `${serializer}: ${messageOf(error)}`);
  }
}
