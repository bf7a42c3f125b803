import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { registryAddress } from '../config/registry-address.ts';
import { isProblem } from '../problem.ts';
import { readAddress } from './address.ts';
import { toEntry, withEntry, withLoginOf } from './draft.ts';

const read = (...given: Parameters<typeof readAddress>) =>
  readAddress(...given)
    .map(({ kind, address, username, password }) => [kind, address, username, password].filter(Boolean).join(' '))
    .join(' | ');

test.for([
  [' tc:7091 ', 'seata http://tc:7091'],
  ['http://tc:7091/#/transaction/list?a=b@c', 'seata http://tc:7091'],
  ['http：//tc：7091', 'seata http://tc:7091'],
  ['a:7091，b:7091', 'seata http://a:7091,http://b:7091'],
  ['tc:8091', 'seata http://tc:8091 | seata http://tc:7091'],
  ['https://ops.example.com/x/', 'seata https://ops.example.com/x | admin https://ops.example.com/x'],
  ['http://seata:p#a/s%40s@tc:7091/', 'seata http://tc:7091 seata p#a/s@s'],
  ['zk:2181,zk2:2181', 'registry zookeeper://zk:2181,zk2:2181'],
  [
    '  address: "zookeeper://u:p@ss@zk?backup=zk2&group=prod"',
    'registry zookeeper://zk:2181,zk2:2181?group=prod u p@ss',
  ],
  ['nacos://n?namespace=dev&username=u&password=p+q&secretKey=s', 'registry nacos://n:8848?namespace=dev u p+q'],
  ['http://n:8848/nacos/index.html#/serviceManagement?group=&namespace=dev', 'registry nacos://n:8848?namespace=dev'],
  ['dubbo://p:20880/a.B?version=1&token=secret', 'registry dubbo://p:20880/a.B?version=1'],
  ['p:50051', 'registry tri://p:50051'],
  [
    String.raw`spring.datasource.url=jdbc\:mysql\://db/stock?user=u&amp;password=p&amp;useSSL=false`,
    'database jdbc:mysql://db/stock?useSSL=false u p | store jdbc:mysql://db/stock?useSSL=false u p',
  ],
  ['postgres://u:p%20q@db/stock', 'database postgres://db/stock u p q | store postgres://db/stock u p q'],
])('%s', ([typed, expected]) => {
  expect(read(typed)).toBe(expected);
});

test('a chosen kind settles what an address leaves open', () => {
  expect(read('zk:12181', 'registry')).toBe('registry zookeeper://zk:12181');
  expect(read('db:13306/seata', 'store')).toBe('store jdbc:mysql://db:13306/seata');
  expect(read('admin:7091', 'admin')).toBe('admin http://admin:7091');
});

test.for(['?group=dubbo', '?rootPath=/apps', '/chroot?group=a&rootPath=/b', ''])(
  'zookeeper://zk%s keeps its meaning',
  (end) => {
    const typed = `zookeeper://zk${end}`;
    expect(registryAddress.read(readAddress(typed)[0].address)).toEqual(registryAddress.read(typed));
  },
);

test.for([
  ['', 'not an address'],
  ['jdbc:mysql://db:3306', 'not an address'],
  ['jdbc:oracle:thin:u/p@db:1521:orcl', 'no driver for oracle'],
  ['redis://r:6379', 'cannot find Dubbo services'],
  ['jdbc:mysql://db/stock;user=u;password=p', 'cannot be told'],
  ['jdbc:mysql://db/${HOME}', '${HOME} is a placeholder'],
  ['http://tc:7091/${HOME}', '${HOME} is a placeholder'],
  ['jdbc:mysql://db/stock?user=%24%7BHOME%7D', '${HOME} is a placeholder'],
  ['x'.repeat(5000), 'not an address'],
])('refuses address %#', ([typed, cause]) => {
  expect(() => readAddress(typed)).toThrow(cause);
});

test('whatever is pasted, it is refused in words or its password stays out of the keys', async () => {
  const piece = fc.constantFrom(...'a 1 : / ? # & = , ; @ % + 中 ${ \\ " 7091'.split(' '), ' ');
  const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
  const forms = fc.constantFrom(
    ...['http', 'zookeeper', 'nacos', 'dubbo', 'jdbc:mysql'].flatMap((scheme) => [
      `${scheme}://user:*@host:1/db`,
      `${scheme}://host:1/db?password=*`,
    ]),
  );
  const property = fc.property(forms, text, text, (form, before, after) => {
    // In a query, an & ends the password.
    const password = `${form.endsWith('*') ? before.replaceAll('&', '') : before}sesame${after}`;
    try {
      const entries = readAddress(form.replace('*', () => password)).map((draft) => toEntry(draft).keys);
      return !JSON.stringify(entries).includes('sesame');
    } catch (error) {
      return isProblem(error);
    }
  });
  await fc.assert(property, { numRuns: 3000 });
});

test("a new address takes none of the old one's logins or permissions", () => {
  const present = {
    'seata.url': 'tc',
    'seata.store.url': 'jdbc:mysql://old/seata',
    'seata.store.repair': true,
    'seata.store.repair_password': '${SECRET}',
    admin_url: 'old',
    admin_cookie: 'c',
    readonly: true,
  };
  const store = withEntry(present, toEntry({ kind: 'store', address: 'jdbc:mysql://new/seata' }));
  expect(withEntry(store, toEntry({ kind: 'registry', address: 'zookeeper://zk' }))).toEqual({
    'seata.url': 'tc',
    'seata.store.url': 'jdbc:mysql://new/seata',
    registry: 'zookeeper://zk',
    readonly: true,
  });
});

test('two databases of one name are both kept', () => {
  const keyOf = (address: string) =>
    toEntry({ kind: 'database', address }, { 'database.stock.url': 'jdbc:mysql://a/stock' }).account.address;
  expect(keyOf('jdbc:mysql://a:3306/stock?useSSL=false')).toBe('database.stock.url');
  expect(keyOf('jdbc:mysql://b/stock')).toBe('database.stock-2.url');
});

test.for([
  ['http://u:pw@tc1:7091', 'http://TC1:7092/seata', true],
  ['http://u:pw@tc1:7091', 'http://tc2:7091', false],
  ['http://u:pw@tc1:7091', 'http://tc1:7091,http://tc2:7091', false],
  ['zookeeper://u:pw@zk1:2181,zk2:2181', 'zookeeper://zk2:2182', true],
  ['zookeeper://u:pw@zk1:2181', 'zookeeper://zk1:2181?backup=zk2:2181', false],
  ['zookeeper://u:pw@[::1]:2181', 'zookeeper://[::2]:2181', false],
  ['jdbc:mysql://db1/stock?user=u&password=pw', 'jdbc:mysql://db1:3307/shop', true],
  ['jdbc:mysql://db1/stock?user=u&password=pw', 'jdbc:mysql://db2/stock', false],
] as const)('the login of %s goes along to %s: %s', ([before, changed, goes]) => {
  expect(withLoginOf(readAddress(before)[0], readAddress(changed)[0]).password).toBe(goes ? 'pw' : undefined);
});
