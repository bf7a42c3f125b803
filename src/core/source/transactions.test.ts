import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { javaWorkspace } from '../../../test/support/java-workspace.ts';

const LONG = 'x'.repeat(140);
const files = {
  'api/src/com/api/Names.java': `package com.api;
    public interface Names extends Base { String PAY = PREFIX + ("pay"), SHIP = "ship-order"; String A = B, B = A + A;
      class Inner { public static final String DEEP = "deep"; } }`,
  'api/src/com/api/Base.java': 'package com.api; public interface Base { String PREFIX = "order-"; enum Kind {} }',
  'app/src/com/shop/build/Orders.java': `package com.shop.build;
    import com.api.*;
    import com.dto.Order;
    import java.util.*;
    import org.apache.seata.spring.annotation.GlobalTransactional;
    import static com.api.Names.SHIP;
    public class Orders<T extends Order> {
      private static final String OWN = "own";
      @GlobalTransactional(rollbackFor = Exception.class, name = "创建订单") public void named() {}
      @GlobalTransactional(name = Names.PAY) public void pay() {}
      @GlobalTransactional(name = SHIP) public void ship() {}
      @GlobalTransactional(name = OWN + "-" + com.api.Names.Inner.DEEP) public void own() {}
      @GlobalTransactional(name = "${LONG}") public void wordy() {}
      @GlobalTransactional public void create() {}
      @GlobalTransactional public void create(String user, int count) {}
      @GlobalTransactional(name = "") public void create(List<Order> orders, Order.Line line) {}
      @GlobalTransactional public <K> void erased(T order, K key, Draft draft) {}
      @GlobalTransactional public void arrays(long[][] ids, String... tags) {}
      // @GlobalTransactional(name = "commented")
      public void plain() {}
      static class Draft {}
    }`,
  'app/src/com/shop/Refunds.java': `package com.shop;
    @io.seata.spring.annotation.GlobalTransactional
    public class Refunds implements com.api.Base {
      public void inherited(Kind kind) {}
      public void refund(Long id) {}
      @GlobalTransactional(name = "own-refund") public void cancel() {}
      private void helper() {}
    }`,
  'app/target/generated/Refunds.java': '@GlobalTransactional class Refunds { void refund(Long id) {} }',
};

const shown = async (found: ReturnType<ReturnType<typeof javaWorkspace>['origins']>) =>
  (await found).origins.map(({ method, parameters, fit }) => `${method}/${parameters.length} ${fit}`);

test.for<[string, string[]]>([
  ['创建订单', ['named/0 exact']],
  ['order-pay', ['pay/0 exact']],
  ['ship-order', ['ship/0 exact']],
  ['own-deep', ['own/0 exact']],
  [LONG.slice(0, 128), ['wordy/0 exact']],
  ['create()', ['create/0 exact']],
  ['create(java.lang.String, int)', ['create/2 exact']],
  ['create(java.lang.String,int)', ['create/2 exact']],
  ['create(java.util.List, com.dto.Order$Line)', ['create/2 exact']],
  ['create(java.util.List, com.dto.Or', ['create/2 exact']],
  ['create(java.util.List,', ['create/2 exact']],
  ['erased(com.dto.Order, java.lang.Object, com.shop.build.Orders$Draft)', ['erased/3 exact']],
  ['arrays([[J, [Ljava.lang.String;)', ['arrays/2 exact']],
  ['refund(java.lang.Long)', ['refund/1 exact']],
  ['inherited(com.api.Base$Kind)', ['inherited/1 exact']],
  ['own-refund', ['cancel/0 exact']],
  ['refund(long)', ['refund/1 method']],
  ['cancel()', ['cancel/0 method']],
  ['create(java.util.List, com.other.Order$Line)', ['create/0 method', 'create/2 method', 'create/2 method']],
  ['ship-', []],
  ['commented', []],
  ['plain()', []],
  ['helper()', []],
])('%s', async ([name, expected]) => {
  expect(await shown(javaWorkspace(files).origins(name))).toEqual(expected);
});

test('a name that cannot be worked out is a guess, and only where nothing fits', async () => {
  const gbk = Buffer.from('class C { @GlobalTransactional(name = "\xb4\xb4\xbd\xa8") void gbk() {} }', 'latin1');
  const { origins } = javaWorkspace({
    ...files,
    'C.java': gbk,
    'D.java': `class D { @GlobalTransactional(name = Jar.NAME) void jar() {}
      @GlobalTransactional(name = com.api.Names.A) void circle() {} }`,
  });
  expect(await shown(origins('创建'))).toEqual(['gbk/0 unknown', 'jar/0 unknown', 'circle/0 unknown']);
  expect(await shown(origins('order-pay'))).toEqual(['pay/0 exact']);
});

test('a file that is too broken to read is named', async () => {
  const { folder, origins } = javaWorkspace({
    'A.java': 'class A { @GlobalTransactional void run() { log("open\n } }',
  });
  expect((await origins('run()')).unread).toEqual([`${join(folder, 'A.java')} (syntax error)`]);
});

test('follows changed, deleted and unsaved files, and names one that it cannot read', async () => {
  const named = (name: string) => `class A { @GlobalTransactional(name = "${name}") void run() {} }`;
  const { folder, write, origins } = javaWorkspace({
    'A.java': `\uFEFF${named('one')}`,
    'B.java': Buffer.from(`\uFEFF${named('one')}`, 'utf16le'),
  });
  const path = join(folder, 'A.java');
  expect(await origins('one')).toMatchObject({
    origins: [{ path, at: { line: 0, character: named('one').indexOf('run') } }],
    searched: 1,
    unread: [`${join(folder, 'B.java')} (UTF-16)`],
  });
  write('A.java', named('other'));
  expect(await shown(origins('one'))).toEqual([]);
  expect((await origins('one', { [path]: `\n\n${named('one')}` })).origins).toMatchObject([{ at: { line: 2 } }]);
  expect(await shown(origins('other'))).toEqual(['run/0 exact']);
  rmSync(path);
  expect(await shown(origins('other'))).toEqual([]);
});
