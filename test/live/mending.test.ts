import { readFileSync, statSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Row } from '../stand-ins/seata.ts';
import { core } from '../support/core.ts';
import { causesIn } from '../support/scenarios.ts';
import { ownSeataLab } from '../support/seata-lab.ts';

const { lab, keys, run, reset, play } = ownSeataLab();
let tools: ReturnType<typeof core>;
beforeAll(() => void (tools = core({ lab: keys })));

const causeOf = async (input: Row, from = tools) => causesIn(await from.value('diagnoseTransaction', input))[0];

describe('the SQL of analyzeUndoLog gets the real rollback through', () => {
  async function mend(xid: string, from = tools) {
    const [script, ...others] = (await from.value('analyzeUndoLog', { xid })).sql;
    expect(others).toEqual([]);
    const text = script.savedAs ? readFileSync(script.savedAs, 'utf8') : undefined;
    const steps =
      text?.split(/^-- Step .*$/m).slice(1) ?? Object.values<string[]>(script.steps).map((lines) => lines.join('\n'));
    const [letThrough, applyAgain, check] = steps.map((step) => () => run(`USE ${script.database};\n${step}`));
    letThrough();
    run(`UPDATE seata.global_table SET status = IF(status = 14, 7, 5) WHERE xid = '${xid}' AND status IN (12, 14)`);
    await expect.poll(() => run(`SELECT COUNT(*) FROM seata.lock_table WHERE xid = '${xid}'`)).toBe('0');
    // The guards make a second run change nothing.
    applyAgain();
    applyAgain();
    expect(new Set(check().split('\n'))).toEqual(new Set(['1']));
    return script;
  }

  test.for([
    [
      'dirty-write',
      'SELECT quantity, balance FROM stock.stock JOIN account.account USING (id) WHERE id = 1',
      '150\t1000.00',
    ],
    ['dirty-timeout', 'SELECT COUNT(*) FROM stock.stock WHERE id = 3', '0'],
    ['dirty-on-update', 'SELECT state, user_id FROM orders.orders WHERE id = 2', 'NEW\t22'],
    ['dirty-scale', 'SELECT amount FROM stock.price', '19.9000'],
    ['same-row-twice', 'SELECT quantity FROM stock.stock WHERE id = 4', '100'],
  ])('%s', async ([scenario, query, right]) => {
    reset();
    const [xid] = await play(scenario);
    await mend(xid);
    expect(run(query)).toBe(right);
    expect(['healthy', 'residue', 'timed-out']).toContain(await causeOf({ xid }));
  });

  test.for([
    [
      'a status is set, not added to',
      'UPDATE orders SET user_id = 3, sku = 3 WHERE id = 2',
      'UPDATE orders SET user_id = 9 WHERE id = 2',
      'SELECT user_id, sku FROM orders',
      '9\t2',
    ],
    [
      'one of several rows, by a composite key',
      'UPDATE order_line SET quantity = quantity + 1',
      "UPDATE order_line SET quantity = 12 WHERE line_code = 'A_1'",
      'SELECT GROUP_CONCAT(quantity) FROM order_line',
      '11,2,3',
    ],
    [
      'another row where one was deleted',
      'DELETE FROM order_line WHERE order_id = 7',
      "INSERT INTO order_line VALUES (7, 'B', 50)",
      'SELECT GROUP_CONCAT(quantity) FROM order_line',
      '1,50,3',
    ],
    [
      'an inserted row that was changed',
      "INSERT INTO order_line VALUES (9, 'D', 1)",
      'UPDATE order_line SET quantity = 2 WHERE order_id = 9',
      'SELECT COUNT(*) FROM order_line',
      '3',
    ],
    [
      'text with quotes and a backslash',
      "UPDATE all_types SET c_varchar = 'it''s', c_float = 2.5, c_blob = x'00'",
      "UPDATE all_types SET c_varchar = CONCAT('</data>', CHAR(92, 39, 10)), c_float = 0.3, c_blob = x'01'",
      'SELECT HEX(c_varchar), c_float, HEX(c_blob) FROM all_types',
      '3C2F646174613E5C270A\t0.3\t01',
    ],
    [
      'a column that the client cannot write back',
      'UPDATE all_types SET c_uint = 5, c_year = 2025',
      'DO 0',
      'SELECT c_uint, c_year FROM all_types',
      '4294967295\t2024',
    ],
  ])('%s', async ([, branch, outside, query, right]) => {
    reset();
    const xid = await lab.shop.do('begin order 60000', `at orders ${branch}`, `sql orders ${outside}`, 'rollback');
    expect(await causeOf({ xid })).toBe(outside === 'DO 0' ? 'undo-unreadable' : 'dirty-write');
    await mend(xid);
    expect(run(`USE orders; ${query}`)).toBe(right);
  });

  test('SQL that holds a masked value goes to a private file, and no reply or saved evidence has the value', async () => {
    reset();
    run(
      'CREATE TABLE account.member (id INT PRIMARY KEY, mobile BIGINT, pay_password VARCHAR(20)); INSERT INTO account.member VALUES (1, 13812345678, "first")',
    );
    const branch = "at account UPDATE member SET mobile = 13912345678, pay_password = 'second' WHERE id = 1";
    const xid = await lab.shop.do(
      'begin edit 60000',
      branch,
      "sql account UPDATE member SET pay_password = 'third'",
      'rollback',
    );
    const { savedAs } = await tools.value('diagnoseTransaction', { xid, save: true });
    const shown = [
      await tools.text('analyzeUndoLog', { xid }),
      await tools.text('diagnoseTransaction', { xid }),
      await tools.text('getServerLogFile', { keyword: 'pay_password' }),
      readFileSync(savedAs, 'utf8'),
    ];
    expect(shown.map((text) => text.includes('******'))).toEqual([true, true, true, true]);
    expect(shown.join()).not.toMatch(/1234567\d\b|\b(second|third)\b/);
    expect(await causeOf({ file: savedAs }, core({}))).toBe('dirty-write');

    expect(statSync((await mend(xid)).savedAs).mode & 0o777).toBe(0o600);
    expect(run('SELECT mobile, pay_password FROM account.member')).toBe('13812345678\tthird');
  });

  test("with no timezone, a self-updating column shows the application's own", async () => {
    reset();
    const [xid] = await play('dirty-on-update');
    process.env.TZ = 'Asia/Kolkata';
    await mend(xid, core({ lab: keys })).finally(() => delete process.env.TZ);
    expect(run('SELECT state FROM orders.orders WHERE id = 2')).toBe('NEW');
  });

  test('a row that is back at its before image is not dirty, and only needs the retry', async () => {
    reset();
    const [xid] = await play('dirty-write');
    run('UPDATE stock.stock SET quantity = 100 WHERE id = 1');
    expect(await causeOf({ xid })).toBe('retry-needed');
    expect((await tools.value('analyzeUndoLog', { xid })).sql).toEqual([]);
  });
});
