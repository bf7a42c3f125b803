import { expect, test } from 'vitest';
import { javaWorkspace } from '../../../test/support/java-workspace.ts';
import { parseTypes } from '../dubbo/java/types.ts';

const api = `package com.api;
public interface Stock extends Crud<Item> {
  String V = "2.0.0";
  int count(long id);
  static Stock none() { return null; }
}`;
const files = {
  'api/Stock.java': api,
  'api/Crud.java': 'package com.api; public interface Crud<T> { void save(T one); }',
  'api/Item.java': 'package com.api; public class Item {}',
};
const provider = (mark: string, imports = '') => `package com.app;
import com.api.*; ${imports}
${mark}
public class StockImpl implements Stock, InitializingBean {
  public int count(long id) { return 1; }
  public int count(String name) { return 1; }
  @Override public void save(Item one) {}
  @Override public void afterPropertiesSet() {}
}`;
const APACHE = 'import org.apache.dubbo.config.annotation.Service;';
const SPRING = 'import org.springframework.stereotype.Service;';

test.for<[string, string, string | undefined]>([
  ['@DubboService', '', 'com.api.Stock'],
  ['@DubboService(version = Stock.V, group = "east")', '', 'east/com.api.Stock:2.0.0'],
  ['@DubboService(version = "${stock.version}", group = Jar.GROUP)', '', 'com.api.Stock'],
  ['@DubboService(interfaceName = "com.api.Stock", version = "1")', '', 'com.api.Stock:1'],
  ['@Service(version = "1")', APACHE, 'com.api.Stock:1'],
  ['@Service', 'import com.alibaba.dubbo.config.annotation.*;', 'com.api.Stock'],
  ['@Service @com.alibaba.dubbo.config.annotation.Service(group = "g")', SPRING, 'g/com.api.Stock'],
  ['@Service', `${SPRING} import org.apache.dubbo.config.annotation.*;`, undefined],
  ['// @DubboService', '', undefined],
])('a class with %s %s', async ([mark, imports, key]) => {
  const text = provider(mark, imports);
  const { lenses } = javaWorkspace({ ...files, 'app/StockImpl.java': text });
  expect(await lenses(text)).toEqual(key ? [`${key} count(long)`, `${key} save(com.api.Item)`] : []);
  expect(await lenses(api)).toEqual(key ? [`${key} count(long)`] : []);
});

const inClass = (member: string) => `import com.api.Stock; import org.apache.dubbo.config.annotation.*;
  class Use { ${member} }`;

test.for<[string, string, string | undefined]>([
  ['Use.java', inClass('@DubboReference(version = "1") private Stock stock;'), 'com.api.Stock:1'],
  ['Use.java', inClass('@Reference(version = "*") void setStock(Stock stock) {}'), 'com.api.Stock'],
  ['Use.java', inClass('@Bean @DubboService(group = "g") Stock stock() {}'), 'g/com.api.Stock'],
  ['Use.java', inClass('@Bean @DubboReference ReferenceBean<Stock> stock() {}'), 'com.api.Stock'],
  ['Use.java', inClass('@Reference(group = "a") Stock a; @Reference(group = "b") Stock b;'), 'com.api.Stock'],
  ['Use.java', inClass('@Autowired Stock stock; @DubboReference com.other.Stock other;'), undefined],
  ['a.xml', `<dubbo:service ref="s"\r\n interface='com.api.Stock' version="3"/>`, 'com.api.Stock:3'],
  ['a.xml', '<dubbo:reference interface="com.api.Stock"><dubbo:method version="9"/>', 'com.api.Stock'],
  ['a.xml', '<!-- 停用\n<dubbo:service interface="com.api.Stock"/> -->', undefined],
])('an interface, where %s has %s', async ([path, text, key]) => {
  expect(await javaWorkspace({ ...files, [path]: text }).lenses(api)).toEqual(key ? [`${key} count(long)`] : []);
});

test('interfaceClass chooses, and a superclass can supply the interface', async () => {
  const { lenses } = javaWorkspace({ ...files, 'Base.java': 'abstract class Base implements com.api.Stock {}' });
  const body = '{ public int count(long id) {} }';
  const expected = ['com.api.Stock count(long)'];
  expect(await lenses(`@DubboService class A extends Base ${body}`)).toEqual(expected);
  const chosen = '@DubboService(interfaceClass = com.api.Stock.class) class A implements Runnable, com.api.Stock';
  expect(await lenses(`${chosen} ${body}`)).toEqual(expected);
});

test("with the interface in a library, @Override tells, and each signature is one that the core's parser takes", async () => {
  const lenses = await javaWorkspace({}).lenses(`package com.app;
    import com.jar.Pay; import com.jar.Model; import java.sql.Date; import java.util.*;
    @DubboService class PayImpl implements Pay {
      @Override public <T extends Model> void pay(Map<String, ? extends T> by, Model.Card card, Date day, int... cents) {}
      @Override public String toString() {}
      public void setMapper(Mapper mapper) {}
    }`);
  const types = 'Map<String, ? extends com.jar.Model>, com.jar.Model$Card, java.sql.Date, int[]';
  expect(lenses).toEqual([`com.jar.Pay pay(${types})`]);
  expect(parseTypes(types).map(({ name }) => name)).toEqual([
    'java.util.Map',
    'com.jar.Model$Card',
    'java.sql.Date',
    '[]',
  ]);
});

test('at the cursor, any interface will do', async () => {
  const { methodAt } = javaWorkspace(files);
  const count = { service: 'com.api.Stock', method: 'count(long)' };
  expect(await methodAt(api, 3)).toMatchObject(count);
  expect(await methodAt(provider(''), 4)).toMatchObject(count);
  expect(await methodAt(provider(''), 5)).toBeUndefined();
  expect(await methodAt(api, 2)).toBeUndefined();
  expect(await methodAt(api, 4)).toBeUndefined();
  await expect(methodAt(' '.repeat(2_000_001), 0)).rejects.toMatchObject({ kind: 'limit' });
});
