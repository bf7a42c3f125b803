import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPrivateName, usualMasking } from '../pipeline/mask.ts';
import { Problem } from '../problem.ts';
import { checkReadOnly } from './read-only.ts';

const dialects = ['mysql', 'postgresql'] as const;
const check = (query: string, dialect: (typeof dialects)[number] = 'mysql') =>
  checkReadOnly(query, dialect, (name) => isPrivateName(name, usualMasking));

test.for([
  "SELECT id, phone, u.password FROM users u WHERE note = 'it''s -- fine; /* really */ for update' ORDER BY phone;",
  'select count(*), count(phone), sum(amount) total from orders o join users u on (u.id = o.user_id) left join t using (id) group by 1',
  'WITH recent AS (SELECT * FROM orders WHERE id IN (1, 2)) SELECT 状态, row_number() OVER (ORDER BY id) FROM recent',
  "SELECT extract(year FROM now()), cast(a AS decimal(10, 2)), 1.5e3, a - -1 FROM t WHERE left(phone, 3) = '138'",
  'EXPLAIN SELECT "update" FROM t, (SELECT 1) x',
  'SELECT a FROM t JOIN u ON coalesce(t.a, abs(u.b)) = 1 WHERE a IS DISTINCT FROM abs(b)',
])('runs %s', (query) => {
  for (const dialect of dialects) expect(check(query, dialect)).toBe(query.replace(/;$/, ''));
});

test.for(['XA RECOVER', 'show create table `order`', 'DESC shop.stock', 'SHOW INDEX FROM stock'])(
  'runs %s on MySQL',
  (query) => {
    expect(check(query)).toBe(query);
  },
);

test.for([
  'UPDATE stock SET quantity = 0',
  'SELECT 1; DELETE FROM stock',
  "SELECT * FROM stock INTO OUTFILE '/tmp/x'",
  "SELECT 1e1into outfile 'x'",
  "SELECT 1.into outfile 'x'",
  'SELECT * FROM stock FOR UPDATE',
  'SELECT * FROM stock FOR SHARE',
  'SELECT * FROM stock LOCK IN SHARE MODE',
  'WITH gone AS (DELETE FROM stock RETURNING *) SELECT * FROM gone',
  'EXPLAIN ANALYZE SELECT 1',
  'SELECT 1 /*! , sleep(5) */',
  'SELECT 1--1, sleep(5)',
  'SELECT 1 # x',
  String.raw`SELECT 'a\', sleep(5), 'b'`,
  'SELECT $$a$$',
  'SELECT @a := 1',
  'SELECT sleep (5)',
  'SELECT `sleep`(5)',
  'SELECT "lower"(a)',
  'SELECT shop.lower(a)',
  "SELECT load_file('x')",
  "SELECT get_lock('a', 1)",
  'SELECT pg_terminate_backend(1)',
  'SELECT (1).pg_sleep',
  'SELECT n.pg_sleep FROM abs(1) n',
  'SELECT n.pg_sleep FROM t JOIN u ON true, (abs(1) n CROSS JOIN v)',
  'SELECT NEXT VALUE FOR numbers',
  'SHOW TABLES WHERE sleep(5)',
  "SELECT 'unclosed",
  'SELECT 1) UNION (SELECT 2',
  '',
])('refuses %s', (query) => {
  for (const dialect of dialects) expect(() => check(query, dialect)).toThrow('runSql only reads');
});

test('PostgreSQL has no backtick quotes to hide behind', () => {
  expect(() => check('SELECT 1 ` pg_sleep(5) ` 2', 'postgresql')).toThrow('runSql only reads');
});

test.for([
  'SELECT password AS p FROM users',
  'SELECT u.password p FROM users u',
  'SELECT concat(id, password, id) FROM users',
  'SELECT (SELECT `password` FROM users LIMIT 1) AS p',
  'SELECT name FROM t UNION SELECT mobile FROM users',
])('a private column keeps its name: %s', (query) => {
  expect(() => check(query)).toThrow('without its mask');
});

test('no mix of tokens gets a call of an unlisted function through, or fails in another way', async () => {
  const token = fc.constantFrom(...`SELECT FROM , ( ) . a 1 'x' ' " \` sleep( abs( AS -- ; \n ON JOIN`.split(' '));
  await fc.assert(
    fc.property(fc.array(token, { maxLength: 12 }), fc.constantFrom('', ' '), (tokens, gap) => {
      const query = `SELECT ${tokens.join(gap)}`;
      try {
        check(query);
      } catch (error) {
        return error instanceof Problem;
      }
      return !/sleep\(|--|;./s.test(query.trim().replace(/'[^']*'|"[^"]*"|`[^`]*`/g, '_'));
    }),
    { numRuns: 3000 },
  );
});
