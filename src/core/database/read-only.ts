// The first of two guards on a query that a model wrote. The second is the read-only transaction that it runs in.
// It works on tokens, and refuses whatever a server could split differently, so that both see the same query.
import { t } from '@vscode/l10n';
import type { Dialect } from '../config/jdbc.ts';
import { Problem } from '../problem.ts';

const MAX_QUERY_LENGTH = 100_000;

const words = (list: string) => new Set(list.split(/\s+/));

const functions = words(`count sum avg min max group_concat string_agg array_agg bool_and bool_or stddev variance
  row_number rank dense_rank lag lead first_value last_value ntile if ifnull isnull nullif coalesce greatest least
  cast convert abs ceil ceiling floor round truncate trunc mod power sqrt sign length char_length octet_length lower
  upper trim ltrim rtrim concat concat_ws substr substring substring_index split_part left right replace locate instr
  position strpos reverse hex unhex encode md5 find_in_set field now curdate curtime current_date current_time
  current_timestamp sysdate utc_timestamp date time year month day hour minute second week weekday dayofweek extract
  date_add date_sub adddate subdate datediff timediff timestampdiff timestampadd date_format str_to_date last_day
  unix_timestamp from_unixtime convert_tz date_trunc date_part age to_char to_date to_timestamp json_extract
  json_unquote json_value json_length json_contains jsonb_array_length version database current_database
  current_schema char varchar decimal numeric datetime timestamp binary`);

/** Words that a parenthesis may follow without making a call. */
const beforeParenthesis = words(`select from join where on using having and or not in exists as by over filter any all
  some when then else case between like is distinct union intersect except row interval lateral index`);

/** Each takes a lock, writes, or runs code, even inside a SELECT. */
const forbidden = words('into update delete insert merge lock procedure nextval for');

const clauses = new Map<string, Clause>([
  ['from', 'tables'],
  ['join', 'tables'],
  ['straight_join', 'tables'],
  ['on', 'join'],
  ...[...words('where group having order limit')].map((word) => [word, 'condition'] as const),
]);
type Clause = 'output' | 'tables' | 'join' | 'condition';

/** Forms that only describe. They are matched whole, so nothing can be added to them. */
const described = String.raw`[\w$]+(\.[\w$]+)?|\x60[^\x60]+\x60`;
const mysqlForms = new RegExp(
  String.raw`^(xa recover|show (full )?tables( like '[\w%]*')?|(show create table|show (full )?(columns|index|keys) from|desc(ribe)?) (${described}))$`,
  'i',
);

interface Token {
  kind: 'word' | 'name' | 'text' | 'mark';
  /** In lower case, and a name without its quotes. */
  value: string;
}

function refuse(what: string): Problem {
  const next = t`Send one plain SELECT with no comment, variable or backslash. A change is the user's to make.`;
  return new Problem('refused', t`runSql only reads, and this query has ${what}. Nothing was sent.`, next);
}

function tokenize(query: string, dialect: Dialect): Token[] {
  // A number ends where its digits do: to MySQL, 1e1into and 1.into are a number and a keyword.
  const forms =
    /(?<space>[ \t\r\n]+)|(?<text>'(?:[^']|'')*'|0x[\da-f]+(?!\w)|\d+(?:\.\d*)?(?:e[+-]?\d+)?)|(?<name>"(?:[^"]|"")*"|`(?:[^`]|``)*`)|(?<word>[\p{L}_][\p{L}\p{N}_]*)|(?<mark>--|\/\*|.)/gisu;
  return [...query.matchAll(forms)].flatMap(({ 0: found, groups, index }): Token[] => {
    const { space, text, name, word } = groups!;
    // In PostgreSQL a backtick is an operator, so what lies between two of them would run unchecked.
    const isStray = name ? dialect === 'postgresql' && name[0] === '`' : !(space ?? text ?? word);
    if (found.includes('\\') || (isStray && !/^[-+*/%=<>!~^&|:,.()]$/.test(found))) {
      throw refuse(JSON.stringify(found.includes('\\') ? '\\' : found.slice(0, 2)));
    }
    if (space) return [];
    // To MySQL, 1abs is one name, which may be a stored function's.
    if (word && functions.has(word.toLowerCase()) && /\w/.test(query.charAt(index - 1))) {
      throw refuse(JSON.stringify(query.charAt(index - 1) + word));
    }
    const kind = text ? 'text' : name ? 'name' : word ? 'word' : 'mark';
    return [{ kind, value: (name ? found.slice(1, -1) : found).toLowerCase() }];
  });
}

const is = (token: Token | undefined, ...values: string[]) =>
  (token?.kind === 'word' || token?.kind === 'mark') && values.includes(token.value);

/** Masking goes by a column's name, so a private column may be selected only under that name. */
function renamed(column: string): Problem {
  const next = t`Select it by itself, with no alias, function or UNION. It may be used freely in WHERE.`;
  return new Problem('refused', t`The query would show ${column} without its mask. Nothing was sent.`, next);
}

function checkTokens(tokens: Token[], isPrivate: (column: string) => boolean): void {
  const hasUnion = tokens.some((token) => is(token, 'union', 'intersect', 'except'));
  /** One for each open parenthesis. In a call's arguments, FROM and ORDER start no clause. */
  const levels: { clause: Clause; call?: string | undefined }[] = [{ clause: 'condition' }];

  for (const [at, token] of tokens.entries()) {
    const [before, after, level] = [tokens[at - 1], tokens[at + 1], levels.at(-1)!];
    const { kind, value } = token;
    const isName = kind === 'word' || kind === 'name';
    const isKeyword = kind === 'word' && !is(before, '.');

    if (kind === 'word' && forbidden.has(value)) throw refuse(value.toUpperCase());
    // MariaDB's Oracle mode takes it in quotes too.
    if (kind === 'name' && value === 'nextval') throw refuse('NEXTVAL');
    // PostgreSQL reads (1).f as f(1).
    if (is(token, '.') && is(before, ')')) throw refuse('")."');
    if (isName && is(after, '(') && !(isKeyword && beforeParenthesis.has(value))) {
      // It also reads x.f as f(x), where x is a function among the tables.
      if (!isKeyword || !functions.has(value) || level.clause === 'tables') {
        throw refuse(t`a call of ${value}, which is not on its list of plain functions`);
      }
    } else if (isName && level.clause === 'output' && isPrivate(value) && level.call !== 'count') {
      const start = is(before, '.') ? tokens[at - 3] : before;
      const isBare = !level.call && is(start, 'select', 'distinct', ',') && is(after, ',', 'from');
      const isInValue = levels.slice(0, -1).some(({ clause }) => clause === 'output');
      if (hasUnion || isInValue || !(isBare || is(before, 'as') || is(after, '.'))) throw renamed(value);
    }

    if (is(token, '(')) {
      const isCall = before?.kind === 'word' && functions.has(before.value);
      const clause = level.clause === 'join' ? 'condition' : level.clause;
      levels.push({ clause, call: isCall ? before.value : undefined });
    } else if (is(token, ')')) {
      if (levels.length === 1) throw refuse('")"');
      levels.pop();
    } else if (isKeyword && value === 'select') {
      levels[levels.length - 1] = { clause: 'output' };
    } else if (isKeyword && !level.call && !is(before, 'distinct', 'as')) {
      level.clause = clauses.get(value) ?? level.clause;
    } else if (is(token, ',') && level.clause === 'join') {
      level.clause = 'tables';
    }
  }
}

/** Gives the statement to send, or throws why it may not be. */
export function checkReadOnly(query: string, dialect: Dialect, isPrivate: (column: string) => boolean): string {
  if (query.length > MAX_QUERY_LENGTH) {
    throw new Problem('limit', t`The query is over ${MAX_QUERY_LENGTH} characters long.`, t`Send a shorter one.`);
  }
  const statement = query
    .trim()
    .replace(/[;\uFF1B]$/, '')
    .trimEnd();
  if (dialect === 'mysql' && mysqlForms.test(statement.replace(/[ \t\r\n]+/g, ' '))) return statement;
  const tokens = tokenize(statement, dialect);
  const first = tokens[is(tokens[0], 'explain') ? 1 : 0];
  if (!is(first, 'select', 'with', '(')) throw refuse(t`no SELECT at its start`);
  checkTokens(tokens, isPrivate);
  return statement;
}
