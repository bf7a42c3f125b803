import { expect, test } from 'vitest';
import { isSameDatabase, parseJdbc } from './jdbc.ts';

test.for<[string, object]>([
  [
    'jdbc:mysql://db1/stock',
    { dialect: 'mysql', hosts: [{ host: 'db1', port: 3306 }], database: 'stock', tls: 'preferred' },
  ],
  [
    'jdbc:mysql://db1:3307/stock?useUnicode=true&useSSL=false&serverTimezone=GMT%2B8',
    { tls: 'off', driverZone: '+08:00' },
  ],
  ['jdbc:mysql://db1/stock?serverTimezone=GMT+8&sslMode=VERIFY_CA', { tls: 'verified', driverZone: '+08:00' }],
  [
    'jdbc:p6spy:mysql://db1/stock?user=app&password=s%26cret',
    { username: 'app', password: 's&cret', driverZone: undefined },
  ],
  ['mysql://app:p%40ss@[::1]:3306/%E5%BA%93', { hosts: [{ host: '::1' }], password: 'p@ss', database: '库' }],
  [
    'jdbc:postgresql://db1/shop?currentSchema=stock,public&sslmode=require',
    { hosts: [{ port: 5432 }], schema: 'stock', tls: 'required' },
  ],
  ['jdbc:oracle:thin:@db1:1521:orcl', { dialect: 'unsupported', what: 'oracle' }],
])('%s', ([url, expected]) => {
  expect(parseJdbc(url)).toMatchObject(expected);
});

test.for(['jdbc:mysql://db1', 'jdbc:mysql://db1:port/stock', 'db1:3306/stock', 'http://db1/stock'])(
  '%s is refused',
  (url) => {
    expect(parseJdbc(url)).toBeUndefined();
  },
);

test.for<[string, string, boolean]>([
  ['jdbc:mysql://localhost/stock?useSSL=false', 'jdbc:mariadb://127.0.0.1:3306/stock', true],
  ['jdbc:mysql://DB2/stock', 'jdbc:mysql:loadbalance://db1:3306|db2:3306/stock', true],
  ['jdbc:mysql://db1/stock', 'jdbc:mysql://db1/stock2', false],
  ['jdbc:mysql://db1/stock', 'jdbc:mysql://db1:3307/stock', false],
  ['jdbc:postgresql://db1/shop', 'jdbc:postgresql://db1/shop?currentSchema=stock', false],
])('%s beside %s', ([a, b, same]) => {
  expect(isSameDatabase(parseJdbc(a), parseJdbc(b))).toBe(same);
});
