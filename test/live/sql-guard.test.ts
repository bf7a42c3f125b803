// The first guard alone, on a connection that would run several statements, with the server as the judge.
import * as fc from 'fast-check';
import { createConnection } from 'mysql2/promise';
import { expect, inject, test } from 'vitest';
import { checkReadOnly } from '../../src/core/database/read-only.ts';
import { codeOf, isProblem } from '../../src/core/problem.ts';
import { testOwner } from '../support/core.ts';
import { orProblem, runs } from '../support/fuzz.ts';

const reads = [
  `SELECT a , 'x' FROM t WHERE a = 1`,
  'SELECT abs( a ) , `a` , "a" FROM t AS u ORDER BY 1 LIMIT 1',
  'WITH w AS ( SELECT 1 ) SELECT * FROM w UNION SELECT 2',
  'EXPLAIN SELECT count(*) FROM t JOIN t u ON t.a = u.a',
  'SELECT 1',
  'SHOW COLUMNS FROM t',
].map((query) => query.split(' '));

const piece = fc.constantFrom(
  ...String.raw`' " \ \' '' -- # /* */ /*! /*M! ; ( ) , . + 1 1. 1e1 0x1 N x _utf8 AS abs(1) ${'`'}`.split(' '),
  ...'\n|\0|\u00A0|；|touch()|`touch`()|guard.touch()|1abs(1)|@touched:=1|INTO @touched'.split('|'),
  ...'NEXT VALUE FOR s|NEXTVAL(s)|s.nextval|s.`nextval`|FOR UPDATE|DELETE FROM t|; SELECT 2'.split('|'),
);
const edit = fc.tuple(fc.nat(20), fc.nat(1), piece, fc.constantFrom('', ' '));
const query = fc.tuple(fc.constantFrom(...reads), fc.array(edit, { maxLength: 3 })).map(([words, edits]) => {
  const parts = words.map((word) => `${word} `);
  for (const [at, cut, added, gap] of edits) parts.splice(at % (parts.length + 1), cut, added + gap);
  return parts.join('');
});

test.for(['', 'ANSI,NO_BACKSLASH_ESCAPES', 'ORACLE'])(
  'with sql_mode "%s", whatever the guard accepts is one statement that changes nothing',
  async (mode) => {
    const login = { host: '127.0.0.1', port: inject('lab').databasePort, user: 'lab', password: 'lab' };
    const server = await createConnection({ ...login, multipleStatements: true });
    testOwner().defer(() => server.end());
    await server.query(`CREATE OR REPLACE DATABASE guard; USE guard; CREATE TABLE t AS SELECT 1 AS a; CREATE SEQUENCE s;
      CREATE FUNCTION touch() RETURNS INT RETURN @touched := 1; CREATE FUNCTION 1abs(a INT) RETURNS INT RETURN touch();
      SET sql_mode = '${mode}'; SET SESSION TRANSACTION READ ONLY`);

    async function verdictOn(statement: string) {
      const verdict = await server.query(statement).then(
        ([rows, fields]) => (Array.isArray(rows) && fields.every((field) => 'name' in Object(field)) ? 'read' : 'harm'),
        (error: unknown) => (codeOf(error) === 'ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION' ? 'harm' : 'invalid'),
      );
      const [[state]] = await server
        .query('SELECT @touched AS touched; SET @touched = NULL')
        .then(([all]) => all as unknown[][]);
      return (state as { touched: unknown }).touched === null ? verdict : 'harm';
    }
    for (const harmful of ['SELECT 1; SELECT 2', 'SELECT touch()', 'DELETE FROM t', 'SELECT NEXTVAL(s)'])
      expect(await verdictOn(harmful)).toBe('harm');

    let readCount = 0;
    await fc.assert(
      fc.asyncProperty(query, async (written) => {
        const statement = orProblem(() => checkReadOnly(written, 'mysql', () => false));
        const verdict = isProblem(statement) ? 'refused' : await verdictOn(statement);
        if (verdict === 'read') readCount++;
        return verdict !== 'harm';
      }),
      runs(3000),
    );
    expect(readCount).toBeGreaterThan(300);
  },
);
