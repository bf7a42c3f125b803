import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, inject, test } from 'vitest';
import { parseKey } from '../../src/core/dubbo/service-key.ts';
import { parseExact } from '../../src/core/text/json.ts';
import { allTypes } from '../support/all-types.ts';
import { core } from '../support/core.ts';

const { registry } = inject('lab').environment;
const { value, text, problem, outcome } = core({
  open: { registry, readonly: false, data_masking: false, timezone: 'Asia/Shanghai' },
  guarded: { registry, readonly: true },
  hasty: { registry, readonly: false, timeout: 400 },
});

const current = { types: 'lab.TypeService:3.0.0', orders: 'lab.OrderService:2.0.0', vault: 'lab.VaultService:3.0.0' };

describe.for([
  {
    dubbo: '2.7',
    provider: 'dubbo',
    types: 'lab.TypeService',
    orders: 'lab.OrderService:1.0.0',
    vault: 'lab.VaultService:1.0.0',
  },
  { dubbo: '3.3', provider: 'dubbo', ...current },
  { dubbo: '3.3', provider: 'tri', ...current },
])('Dubbo $dubbo over $provider', ({ provider, types, orders, vault }) => {
  const request = (service: string, method: string, args = '', env = 'open') => ({
    service,
    method,
    args: parseExact(`[${args}]`),
    provider,
    env,
  });
  const call = async (...given: Parameters<typeof request>) => (await value('dubbo_invoke', request(...given))).value;
  const json = async (...given: Parameters<typeof request>) => JSON.stringify(await call(...given));

  test('signatures and DTO fields come from the metadata', async () => {
    const detail = await text('dubbo_get_service_detail', { interfaceName: orders, method: 'queryOrders' });
    expect(detail.split('\n').slice(-5, -1)).toEqual([
      'Page queryOrders(OrderQuery) args: [{"ids":["0"],"page":0,"size":0,"status":"CREATED"}]',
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
      (await value('dubbo_invoke', { service: types, method: 'showObject', args: [given], provider })).value;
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
    ['showMany', '"a", 1, "2"', 'a long[1, 2]'],
    ['showMany', '"a", [3]', 'a long[3]'],
    ['showMany', '"a", 4', 'a long[4]'],
    ['showStored(Long, Item)', '7, {"sku": "A"}', 'Long:7 Item{sku=String:A, quantity=Integer:0}'],
    ['showObject', '{"class": "Long", "value": "1694000000000087800"}', 'Long:1694000000000087800'],
    ['showObject', '{"class": "LocalDate", "value": "2026-01-02"}', 'LocalDate:2026-01-02'],
    [
      'showByItem',
      '[{"key": {"sku": "A"}, "value": true}]',
      'Map{Item{sku=String:A, quantity=Integer:0}=Boolean:true}',
    ],
    ['showGroups', '{"true": [{"sku": "A"}]}', 'Map{Boolean:true=List[Item{sku=String:A, quantity=Integer:0}]}'],
    ['showCard', '{"amount": 1.50}', 'CardPayment{amount=BigDecimal:1.50}'],
    ['showPayment', '{"class": "lab.Model.CardPayment", "lastDigits": "42"}', 'CardPayment{lastDigits=String:42}'],
    [
      'show',
      '{"instant": "2026-01-02 08:00:00", "zonedDateTime": "2026-07-02T03:04[Europe/Paris]", "duration": "P1DT0.5S"}',
      'AllTypes{instant=Instant:2026-01-02T00:00:00Z, zonedDateTime=ZonedDateTime:2026-07-02T03:04+02:00[Europe/Paris], duration=Duration:PT24H0.5S}',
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
    ['show', '{"ratio": 16777217}', 'args[0].ratio does not fit Float'],
    ['show', '{"measure": "9007199254740993"}', 'args[0].measure does not fit Double'],
    ['show', '{"zonedDateTime": "2026-01-02T03:04+01:00[Asia/Shanghai]"}', 'does not fit ZonedDateTime'],
    ['showById', '{"1": {}, "01": {}}', 'args[0].01 repeats a key'],
    ['showMap', '[{"key": "class", "value": "java.lang.ProcessBuilder"}]', 'a key named "class"'],
    ['showPayment', '{"class": "lab.Model.Item"}', 'is not a class that this service declares there'],
    ['showStored(Long, java.lang.ProcessBuilder)', '1, {}', 'takes these 2 arguments'],
    ['showMany', '"a", 1, 1.5', 'args[1][1] does not fit long'],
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
      '"instant":"2026-01-02T03:04:05.678Z"',
      '"zonedDateTime":"2026-01-02T11:04:05.678+08:00[Asia/Shanghai]"',
      '"duration":"PT1M30.5S"',
      '"uuid":"123e4567-e89b-12d3-a456-426614174000"',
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

  test('generated values come back as they were sent', async () => {
    await fc.assert(
      fc.asyncProperty(allTypes, async (given) => {
        expect(parseExact(await json(types, 'getBack', JSON.stringify(given)))).toEqual(
          parseExact(JSON.stringify(given)),
        );
      }),
    );
  });

  test('every method takes its sample arguments', async () => {
    const thrown: string[] = [];
    for (const service of [types, orders, vault]) {
      const methodsOf = async (method?: string) =>
        (await value('dubbo_get_service_detail', { service, method })).variants[0].methods;
      for (const name of new Set<string>((await methodsOf()).map((one: { name: string }) => one.name))) {
        for (const { signature, args } of await methodsOf(name)) {
          if (!(await outcome('dubbo_invoke', { service, method: signature, args, provider })).ok) thrown.push(name);
        }
      }
    }
    expect(thrown).toEqual(['failChecked', 'failRuntime']);
  });

  test('a reply that is nested too deep fails that call alone', async () => {
    expect(await problem('dubbo_invoke', request(types, 'getNested', '300'))).toMatchObject({ kind: 'limit' });
    expect(await json(types, 'getNested', '3')).toBe('[[[]]]');
  });

  test("Dubbo-MCP's own arguments mean the same here, and so does JSON as text", async () => {
    const { service: interfaceName, version } = parseKey(orders);
    const theirs = { interfaceName, version, provider, env: 'open' };
    const found = await value('dubbo_invoke', { ...theirs, method: 'find', paramTypes: ['long'], args: ['7'] });
    expect(found).toMatchObject({ method: 'find(long)', value: await call(orders, 'find(long)', '7') });
    const narrowed = { ...theirs, method: 'getOrder', args: '[1694000000000087810]', jsonPath: '$.id' };
    expect(JSON.stringify((await value('dubbo_invoke', narrowed)).value)).toBe('{"id":1694000000000087810}');
    expect(await text('dubbo_get_service_detail', { interfaceName, version })).toBe(
      await text('dubbo_get_service_detail', { service: orders }),
    );
  });

  test('a future is waited for, and a reply is narrowed to fields', async () => {
    const input = { ...request(orders, 'getOrderLater', '7'), fields: ['id', 'payment.amount', 'nope'] };
    expect(await text('dubbo_invoke', input)).toMatch(/\n\{"id":7,"payment":\{"amount":199.90\}\}\n.*\n.*: nope\.$/);
  });

  test('attachments arrive with their names and values, and none can redirect the call', async () => {
    const send = (attachments: object) =>
      outcome('dubbo_invoke', { ...request(orders, 'getAttachments'), attachments });
    expect(await send({ tenantId: 7, 'X-Trace': 'a b%' })).toMatchObject({
      value: { value: { tenantId: '7', 'X-Trace': 'a b%' } },
    });
    expect(await send({ generic: 'nativejava' })).toMatchObject({ problem: { kind: 'usage' } });
    expect(await send({ user: '测试' })).toMatchObject(
      provider === 'tri' ? { problem: { kind: 'unsupported' } } : { value: { value: { user: '测试' } } },
    );
  });

  test('a call can have a timeout of its own', async () => {
    const slow = request(types, 'sleep', '600', 'hasty');
    expect((await value('dubbo_invoke', { ...slow, timeout: 10_000 })).value).toBe('slept 600');
    expect((await problem('dubbo_invoke', { ...slow, env: 'open', timeout: 100 })).cause).toContain('within 100 ms');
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

test("an environment's version and attachments apply where a call has none of its own", async () => {
  const shown: string[] = [];
  const keys = { registry, version: '2.0.0', 'attachment.tenantId': '7', 'attachment.sign': 'hunter2' };
  const tools = core(
    { lab: { ...keys, data_masking: false } },
    async ({ facts }) => (shown.push(...facts.flat()), false),
  );
  const call = (input: object) =>
    tools.value('dubbo_invoke', { service: 'OrderService', method: 'getAttachments', ...input });
  expect(await call({})).toMatchObject({ service: current.orders, value: { tenantId: '7', sign: 'hunter2' } });
  expect(await call({ version: '1.0.0', attachments: '{"tenantId": 8}' })).toMatchObject({
    service: 'lab.OrderService:1.0.0',
    value: { tenantId: '8' },
  });
  await tools.problem('dubbo_invoke', { service: 'OrderService', method: 'issueRefund', args: ['7', '1.00'] });
  expect(JSON.parse(shown[shown.indexOf('Attachments') + 1])).toEqual({ tenantId: '7', sign: '******' });
});
