import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, inject, test } from 'vitest';
import { parseExact } from '../../src/core/text/json.ts';
import { core } from '../support/core.ts';

const { registry } = inject('lab').environment;
const { value, text, problem } = core({
  open: { registry, readonly: false, data_masking: false, timezone: 'Asia/Shanghai' },
  guarded: { registry, readonly: true },
  hasty: { registry, readonly: false, timeout: 400 },
});

describe.for([
  { dubbo: '2.7', types: 'lab.TypeService', orders: 'lab.OrderService:1.0.0', vault: 'lab.VaultService:1.0.0' },
  { dubbo: '3.3', types: 'lab.TypeService:3.0.0', orders: 'lab.OrderService:2.0.0', vault: 'lab.VaultService:3.0.0' },
])('Dubbo $dubbo', ({ types, orders, vault }) => {
  const request = (service: string, method: string, args = '', env = 'open') => ({
    service,
    method,
    args: parseExact(`[${args}]`),
    env,
  });
  const call = async (...given: Parameters<typeof request>) => (await value('dubbo_invoke', request(...given))).value;
  const json = async (...given: Parameters<typeof request>) => JSON.stringify(await call(...given));

  test('signatures and DTO fields come from the metadata', async () => {
    const detail = await text('dubbo_get_service_detail', { interfaceName: orders, method: 'queryOrders' });
    expect(detail.split('\n').slice(-5, -1)).toEqual([
      'Page queryOrders(OrderQuery)',
      'lab.Model$OrderQuery {List<Long> ids; int page; int size; Status status}',
      'lab.Model$Page {List<T> records; long total}',
      'enum lab.Model$Status {CREATED, PAID, SHIPPED}',
    ]);
    expect(await text('dubbo_get_service_detail', { service: types })).toContain(
      'lab.Model$Node {List<Node> children; String name; Node parent}',
    );
  });

  test('a long keeps every digit both ways', async () => {
    expect(await json(orders, 'getOrder', '1694000000000087810')).toContain('"id":1694000000000087810');
    expect(await json(orders, 'queryOrders', '{"ids": ["-9223372036854775808", 9007199254740993]}')).toMatch(
      /"id":-9223372036854775808,.*"id":9007199254740993,/,
    );
    const long = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
    await fc.assert(fc.asyncProperty(long, async (id) => (await call(types, 'showLong', `"${id}"`)) === `Long:${id}`));
  });

  test('text and doubles arrive as they were written', async () => {
    const echo = async (given: unknown) =>
      (await value('dubbo_invoke', { service: types, method: 'showObject', args: [given] })).value;
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: 'binary' }), async (given) => (await echo(given)) === `String:${given}`),
    );
    const fraction = fc.double({ noNaN: true, min: -1e9, max: 1e9 }).filter((given) => !Number.isInteger(given));
    await fc.assert(
      fc.asyncProperty(fraction, async (given) => Number((await echo(given)).replace('Double:', '')) === given),
    );
    const large = 'a中😀é'.repeat(30_000);
    expect(await echo(large)).toBe(`String:${large}`);
    expect(await call(types, 'getText', '30000')).toBe(large);
  });

  test.for([
    ['showInt', '"7"', 'Integer:7'],
    ['showDecimal', '199.90', 'BigDecimal:199.90'],
    ['showStatus', '"PAID"', 'Status:PAID'],
    ['showTime', '"2026-01-02 03:04:05"', 'LocalDateTime:2026-01-02T03:04:05'],
    ['showBytes', '"AAH/"', 'byte[0, 1, -1]'],
    ['showItems', '[{"sku": "007", "quantity": 1}]', 'List[Item{sku=String:007, quantity=Integer:1}]'],
    [
      'showById',
      '{"9007199254740993": {"sku": "A"}}',
      'Map{Long:9007199254740993=Item{sku=String:A, quantity=Integer:0}}',
    ],
    [
      'showMap',
      '{"$class": "x", "n": 4294967297, "l": [null]}',
      'Map{String:$class=String:x, String:l=List[null], String:n=Long:4294967297}',
    ],
    [
      'showPage',
      '{"records": [{"class": "lab.Model.Item", "sku": "A"}]}',
      'Page{total=Long:0, records=List[Item{sku=String:A, quantity=Integer:0}]}',
    ],
    [
      'show',
      '{"tiny": -128, "small": 3, "ratio": 0.1, "letter": "中"}',
      'AllTypes{tiny=Byte:-128, small=Short:3, ratio=Float:0.1, letter=Character:中}',
    ],
    [
      'show',
      '{"huge": -123456789012345678901234567890, "ints": [1]}',
      'AllTypes{huge=BigInteger:-123456789012345678901234567890, ints=int[1]}',
    ],
    [
      'show',
      '{"date": "2026-01-02", "timestamp": "2026-01-02T03:04:05.678Z"}',
      'AllTypes{date=Date:2026-01-01T16:00:00Z, timestamp=Timestamp:2026-01-02T03:04:05.678Z}',
    ],
    [
      'show',
      '{"localDate": "2026-01-02", "localTime": "03:04"}',
      'AllTypes{localDate=LocalDate:2026-01-02, localTime=LocalTime:03:04}',
    ],
    [
      'show',
      '{"statuses": ["PAID"], "byStatus": {"PAID": 2}}',
      'AllTypes{statuses=Set[Status:PAID], byStatus=Map{Status:PAID=Integer:2}}',
    ],
  ])('%s(%s) reaches Java as %s', async ([method, args, received]) => {
    expect(await call(types, method, args)).toBe(received);
  });

  test("with no timezone set, a date without an offset is read in the provider's zone", async () => {
    const plain = core({ plain: { registry, readonly: false } });
    expect(
      (await plain.value('dubbo_invoke', { service: types, method: 'show', args: { date: '2026-01-02' } })).value,
    ).toBe('AllTypes{date=Date:2026-01-01T16:00:00Z}');
  });

  test.for([
    ['showInt', '4294967297', 'args[0] does not fit int'],
    ['showInt', '1.9', 'args[0] does not fit int'],
    ['showInt', 'null', 'args[0] does not fit int'],
    ['showLong', '1694000000000087800', 'may have rounded'],
    ['showLong', '"9223372036854775808"', 'does not fit long'],
    ['showStatus', '"PAYD"', 'Did you mean PAID?'],
    ['showTime', '"2026-02-30 00:00:00"', 'does not fit LocalDateTime'],
    ['showItems', '[{"skus": "A"}]', 'args[0][0].skus is not a field of Item.\nNext: Did you mean sku?'],
    ['showMap', '{"class": "first"}', 'a key named "class"'],
    ['showObject', '{"class": "java.lang.ProcessBuilder"}', 'is not a class that this service declares'],
    ['showPage', '{"records": [{"sku": "A"}]}', 'Add "class"'],
    ['show', '{"uuid": "123e4567-e89b-12d3-a456-426614174000"}', 'cannot send java.util.UUID'],
    ['showLong', '', 'fits: showLong(long)'],
    ['showLnog', '1', 'Did you mean showLong?'],
  ])('%s(%s) is refused', async ([method, args, message]) => {
    expect(await text('dubbo_invoke', request(types, method, args))).toContain(message);
  });

  test('replies are exact JSON', async () => {
    const all = await json(types, 'getAllTypes');
    for (const part of [
      '"big":9007199254740993',
      '"ratio":0.1',
      '"measure":12.345',
      '"tiny":-128',
      '"text":"a é 中 😀"',
      '"decimal":12345678901234567890.10',
      '"huge":-123456789012345678901234567890',
      '"date":"2026-01-02T11:04:05.678+08:00"',
      '"timestamp":"2026-01-02T11:04:05.678+08:00"',
      '"bytes":"AAH/"',
      '"longs":[1,9223372036854775807]',
      '"byId":{"1":"one","9007199254740993":"big"}',
    ]) {
      expect(`${all.slice(0, -1)},`).toContain(`${part},`);
    }
    expect(await json(types, 'getNumbers')).toBe(
      '[0,-16,-17,47,48,-2048,-2049,2047,2048,-262144,-262145,262143,262144,2147483647,-8,-9,15,16,-2049,2048,-262145,262144,' +
        '-2147483648,2147483648,9007199254740991,9007199254740992,9007199254740993,-9007199254740993,9223372036854775807,' +
        '-9223372036854775808,0,1,-128,128,-32768,32768,0.001,0.009,4.35,-1.1,3.141592653589793,1e+300,"NaN","-Infinity"]',
    );
    expect(await call(types, 'getMixedKeys')).toHaveLength(7);
    expect(await json(types, 'getAwkwardKeys')).toMatch(
      /"__proto__":\{"admin":true\}.*"\$map":"text".*"class":"first"/,
    );
    expect(await call(types, 'getCycle')).toMatchObject({ children: [{ parent: { $ref: '$' } }] });
    expect(await call(types, 'getSameTwice')).toMatchObject([{ sku: 'A' }, { sku: 'A' }]);
    expect(Buffer.from(await call(types, 'getBytes', '70000'), 'base64')).toEqual(
      Buffer.from(Array.from({ length: 70_000 }, (_, n) => n)),
    );
    expect(await call(types, 'nothing')).toBeNull();
  });

  test('an overload is chosen by its arguments or its types, and never guessed', async () => {
    expect(await call(orders, 'find', '7')).toBe('long 7');
    expect(await call(orders, 'find', '"A7"')).toBe('String A7');
    expect(await call(orders, 'find(String)', '"7"')).toBe('String 7');
    expect((await problem('dubbo_invoke', request(orders, 'find', '"7"'))).next).toContain('find(String), find(long)');
  });

  test("an exception shows its class, message, the service's own frames and its cause", async () => {
    const { kind, detail } = await problem('dubbo_invoke', request(types, 'failChecked'));
    expect(kind).toBe('exception');
    expect(detail).toMatch(
      /^lab.Model\$OrderException: Order 7 was not found\nat lab.Types.failChecked\(Types.java:\d+\)\nCaused by: .*The row is missing$/,
    );
  });

  test('the token from the registry is sent, and never shown', async () => {
    expect(await call(vault, 'getSecret', '"a"')).toBe('secret of a');
    expect(JSON.stringify(await value('dubbo_get_service_detail', { service: vault }))).not.toContain('lab-token');
  });

  test('replies and exceptions are masked unless masking is off', async () => {
    expect((await call(orders, 'getOrder', '7', 'guarded')).customer).toMatchObject({
      phone: '138****5678',
      idCard: '110101********2345',
    });
    expect((await call(orders, 'getOrder', '7')).customer.phone).toBe('13812345678');
    const { text: masked } = core({ lab: { registry, readonly: false } });
    expect(await masked('dubbo_invoke', { service: types, method: 'failRuntime' })).toContain(
      'Phone 138****5678 is not registered',
    );
  });

  test('read-only lets no write through, whatever it is called', async () => {
    const before = await call(orders, 'getWriteCount', '', 'guarded');
    for (const [method, args] of [
      ['createOrder', '{}'],
      ['issueRefund', '1, 2'],
      ['getAndDelete', '1'],
      [' issueRefund (long,BigDecimal)', '1, 2'],
    ]) {
      expect(await problem('dubbo_invoke', request(orders, method, args, 'guarded'))).toMatchObject({
        kind: 'refused',
      });
    }
    expect(await call(orders, 'getWriteCount')).toBe(before);
  });

  test('a call that times out is sent once, and may have run', async () => {
    const before = await call(orders, 'getWriteCount');
    expect(await problem('dubbo_invoke', request(orders, 'createSlowly', '1000', 'hasty'))).toMatchObject({
      kind: 'timeout',
      cause: expect.stringContaining('may have run'),
    });
    await sleep(1200);
    expect(await call(orders, 'getWriteCount')).toBe(before + 1);
  });
});

test('services are searched, and one that registers only by application is not hidden', async () => {
  expect((await value('dubbo_list_services', { keyword: 'ORDER' })).services).toMatchObject([
    {
      service: 'lab.OrderService',
      keys: ['blue/lab.OrderService:2.0.0', 'lab.OrderService:1.0.0', 'lab.OrderService:2.0.0'],
    },
  ]);
  expect(await text('dubbo_list_services', { keyword: 'nothing' })).toBe(`[open] 0 services at ${registry}.`);
  expect(await text('dubbo_list_services')).toContain('lab.StockService||stock|none by interface');
  expect((await problem('dubbo_invoke', { service: 'StockService', method: 'countStock' })).next).toContain(
    'by application only',
  );
});

test('a call goes to the version and group that were asked for, and not to a tagged provider', async () => {
  const origin = async (key: object) =>
    (await value('dubbo_invoke', { service: 'OrderService', method: 'getOrigin', ...key })).value;
  expect(await origin({ version: '1.0.0' })).toBe('shop-legacy 1.0.0');
  expect(await origin({ version: '2.0.0' })).toBe('shop 2.0.0');
  expect(await origin({ group: 'blue' })).toBe('shop blue 2.0.0');
  expect(await origin({ service: 'blue/lab.OrderService:2.0.0' })).toBe('shop blue 2.0.0');
  await expect(origin({})).rejects.toThrow('several versions or groups');
  await expect(origin({ version: '9' })).rejects.toThrow('Choose from: blue/lab.OrderService:2.0.0');
  await expect(origin({ service: 'lab.OrderServcie' })).rejects.toThrow('Did you mean lab.OrderService?');
});

test('a provider with no metadata is called with the types that the caller gives', async () => {
  const call = (method: string) =>
    text('dubbo_invoke', { service: 'ArchiveService', method, args: '[9007199254740993, 2020]' });
  expect(await text('dubbo_get_service_detail', { service: 'ArchiveService' })).toContain(
    'no metadata for their types: findArchived',
  );
  expect(await call('findArchived')).toContain('the types of findArchived are unknown');
  expect(await call('findArchived(long, int)')).toContain('"order 9007199254740993 of 2020"');
  expect(await call('findArchived(long, long)')).toContain('NoSuchMethodException');
});

test('a long reply is cut for a model unless it asks for more', async () => {
  const input = { service: 'lab.OrderService:2.0.0', method: 'listOrders', args: [50] };
  expect(await text('dubbo_invoke', input)).toMatch(/\nCUT: only the first .* larger maxTokens/);
  expect(JSON.parse((await text('dubbo_invoke', { ...input, maxTokens: 40_000 })).split('\n')[2])).toHaveLength(50);
});
