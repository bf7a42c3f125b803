// The Dubbo tools through dubbo-admin. A call is answered only if the real admin was sent the very same one, so what
// a show method returns is what Java received.
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { logIn, soleSite } from '../../src/core/dubbo/admin/log-in.ts';
import type { Approver } from '../../src/core/pipeline/approval.ts';
import { parseExact } from '../../src/core/text/json.ts';
import { standInAdmin, type Flavor } from '../stand-ins/admin.ts';
import { httpServer, type Answer } from '../stand-ins/listen.ts';
import { core, fileOwner, testOwner } from '../support/core.ts';

const flavors = ['java', 'go'] as const;
const [types, orders, more] = ['lab.TypeService:3.0.0', 'lab.OrderService:2.0.0', 'lab.MoreService:3.0.0'];

let count = 0;
async function loggedIn(flavor: Flavor, { owner, keys, approver, ...options }: Setup = {}) {
  const admin = await standInAdmin(owner ?? testOwner(), flavor, options);
  const env = {
    type: 'dubbo-admin',
    admin_url: admin.url,
    readonly: false,
    data_masking: false,
    timezone: 'Asia/Shanghai',
    ...keys,
  };
  const tools = core({ [`prod${++count}`]: env }, approver);
  await logIn(soleSite(tools.host.configuration.current(), undefined), admin.account);
  const input = (service: string, method: string, args = '', rest = {}) => ({
    service,
    method,
    args: parseExact(`[${args}]`),
    ...rest,
  });
  return {
    ...tools,
    admin,
    call: async (...call: Parameters<typeof input>) => (await tools.value('dubbo_invoke', input(...call))).value,
    fails: (...call: Parameters<typeof input>) => tools.problem('dubbo_invoke', input(...call)),
  };
}
type Setup = Parameters<typeof standInAdmin>[2] & { owner?: AsyncDisposableStack; keys?: object; approver?: Approver };

const owner = fileOwner();
const via = {} as Record<Flavor, Awaited<ReturnType<typeof loggedIn>>>;
beforeAll(async () => {
  for (const flavor of flavors) via[flavor] = await loggedIn(flavor, { owner });
});

/** What the admin is said not to carry, if nothing was sent. */
async function refused(flavor: Flavor, ...call: Parameters<typeof via.java.fails>) {
  const before = via[flavor].admin.calls.length;
  const { cause } = await via[flavor].fails(...call);
  return via[flavor].admin.calls.length === before && /cannot carry (.*) exactly/.exec(cause)?.[1];
}

describe.each(flavors)('recorded: the %s admin', (flavor) => {
  const names = async (keyword: string) =>
    (await via[flavor].value('dubbo_list_services', { keyword })).services.map(
      (one: { service: string }) => one.service,
    );

  test('a search matches interfaces, applications and methods', async () => {
    expect(await names('vault')).toEqual(['lab.VaultService']);
    expect(await names('shop order')).toEqual(['lab.OrderService']);
    expect(await names('issueRefund')).toEqual(['lab.OrderService']);
  });

  test('the detail has each version and group, with its types', async () => {
    const { variants, incomplete } = await via[flavor].value('dubbo_get_service_detail', { service: 'OrderService' });
    expect(incomplete).toEqual([]);
    expect(variants.map(({ key }: { key: string }) => key)).toEqual([
      `blue/${orders}`,
      'lab.OrderService:1.0.0',
      orders,
    ]);
    expect(variants[2].providers[0]).toMatchObject({ application: 'shop', release: '3.3.7' });
    expect(variants[2].methods).toContainEqual(
      expect.objectContaining({ signature: 'getOrder(long)', returns: 'Order' }),
    );
    expect(variants[2].classes).toContainEqual(
      expect.objectContaining({ simpleName: 'Status', constants: ['CREATED', 'PAID', 'SHIPPED'] }),
    );
    expect(await via[flavor].call(`blue/${orders}`, 'getOrigin')).toBe('shop blue 2.0.0');
  });

  const allTypes = (fields: string) => `{"class": "lab.Model$AllTypes", ${fields}}`;
  test.each([
    ['showLong', '9007199254740993', 'Long:9007199254740993'],
    ['showLong', '1', 'Long:1'],
    ['showDecimal', '199.90', 'BigDecimal:199.90'],
    ['showTime', '"2026-01-02 03:04:05"', 'LocalDateTime:2026-01-02T03:04:05'],
    [
      'showObject',
      '{"a": [2.0, null, "中😀"], "__proto__": true}',
      'Map{String:__proto__=Boolean:true, String:a=List[Double:2.0, null, String:中😀]}',
    ],
    [
      'showObject',
      allTypes('"big": 9007199254740993, "longs": [1, -9223372036854775808]'),
      'AllTypes{big=Long:9007199254740993, longs=List[Long:1, Long:-9223372036854775808]}',
    ],
    [
      'showObject',
      allTypes('"tiny": -1, "ratio": 0.1, "measure": 1e300, "huge": "123456789012345678901"'),
      'AllTypes{tiny=Byte:-1, ratio=Float:0.1, measure=Double:1.0E300, huge=BigInteger:123456789012345678901}',
    ],
    [
      'showObject',
      allTypes('"date": "2026-01-02 11:04:05.678", "timestamp": 1500'),
      'AllTypes{date=Date:2026-01-02T03:04:05.678Z, timestamp=Timestamp:1970-01-01T00:00:01.500Z}',
    ],
    [
      'showObject',
      allTypes('"bytes": "AAH/", "statuses": ["PAID"], "byId": {"9007199254740993": "a"}'),
      'AllTypes{bytes=byte[0, 1, -1], statuses=Set[Status:PAID], byId=Map{Long:9007199254740993=String:a}}',
    ],
  ])('%s(%s) arrives as it is', async (method, args, received) => {
    expect(await via[flavor].call(types, method, args)).toBe(received);
  });

  test.each([
    [types, 'showObject', '0.12345678901234567890', 'args[0] (Object)'],
    [types, 'showObject', '{"class": "Long", "value": 7}', 'args[0] (Object)'],
    [types, 'showObject', '["NaN", "\\ud800"]', 'args[0][1]'],
    [types, 'showObject', allTypes('"instant": "2026-01-02T03:04:05Z"'), 'args[0].instant (Instant)'],
    [types, 'showObject', allTypes('"uuid": "123e4567-e89b-12d3-a456-426614174000"'), 'args[0].uuid (UUID)'],
    [more, 'sets', '[[1]]', 'args[0][0] (Set<Long>)'],
  ])('%s %s(%s) is refused', async (service, method, args, words) => {
    expect(await refused(flavor, service, method, args)).toContain(words);
  });

  test('a reply keeps its digits, and reads as it does from a registry', async () => {
    const reply = JSON.stringify(await via[flavor].call(orders, 'getOrder', '9007199254740993'));
    for (const part of ['"id":9007199254740993', '"total":199.90', '"createdAt":"2026-01-02T11:04:05.678+08:00"'])
      expect(reply).toContain(part);
    expect(reply).not.toContain('lab.Model$Order');
    expect(await via[flavor].call(types, 'getBytes', '3')).toBe('AAEC');
    expect(await via[flavor].call(types, 'getText', '0')).toBe('');
    expect(await via[flavor].call(types, 'nothing')).toBeNull();
    // It returns Object: the text 123, and then the number.
    expect([await via[flavor].call(more, 'get', '0'), await via[flavor].call(more, 'get', '1')]).toEqual(['123', 123]);
  });
});

describe('recorded: the Java admin alone', () => {
  test.each([
    [types, 'showObject', '[1, 9007199254740993]', 'List[Integer:1, Long:9007199254740993]'],
    [types, 'showBytes', '"AP8="', 'byte[0, -1]'],
    [types, 'show', '{"ratio": "NaN", "measure": -0.0}', 'AllTypes{ratio=Float:NaN, measure=Double:-0.0}'],
    [more, 'maps', '[{"1": 1.10}]', 'List[Map{Long:1=BigDecimal:1.10}]'],
    ['lab.TypeService', 'showStatus', '"PAID"', 'Status:PAID'],
    ['lab.TypeService', 'showItems', '[{"price": 1.10}]', 'List[Item{quantity=Integer:0, price=BigDecimal:1.10}]'],
    ['lab.ArchiveService', 'findArchived(long, int)', '9007199254740993, 2026', 'order 9007199254740993 of 2026'],
  ])('%s %s(%s) arrives as it is', async (service, method, args, received) => {
    expect(await via.java.call(service, method, args)).toBe(received);
  });

  test.each([
    [{ attachments: { tenant: '7' } }, 'the attachment tenant'],
    [{ timeout: 9000 }, 'a timeout'],
    [{ provider: 'tri' }, 'a choice of provider'],
    [{ service: 'lab.OrderService:1.0.0', tag: 'gray' }, 'a tag'],
  ])('%j is refused', async (rest, words) => {
    expect(await refused('java', orders, 'getOrigin', '', rest)).toContain(words);
  });

  test('an exception shows its class and message', async () => {
    const { kind, detail } = await via.java.fails(types, 'failChecked');
    expect(kind).toBe('exception');
    expect(detail).toMatch(/^lab\.Model\$OrderException: Order 7 was not found\nat lab\.Types\.failChecked/);
  });

  test("a provider's timeout says that the call may have run, more than once", async () => {
    const { kind, cause, detail } = await via.java.fails('lab.TypeService', 'sleep', '1500');
    expect([kind, cause]).toEqual(['timeout', expect.stringMatching(/three times\. The call may have run/)]);
    expect(detail).toContain('Tried 3 times');
  });

  test('a provider out of reach and a reply that cannot be written are no exceptions', async () => {
    expect((await via.java.fails('lab.OrderService:1.0.0', 'getOrigin')).kind).toBe('unreachable');
    expect(await via.java.fails(types, 'getMixedKeys')).toMatchObject({
      kind: 'server',
      detail: expect.stringContaining('Could not write JSON'),
    });
  });
});

describe('recorded: the Go admin alone', () => {
  test('attachments, a timeout and a provider are carried', async () => {
    const rest = { attachments: { traceId: '中' }, timeout: 9000, provider: '127.0.0.1' };
    expect(await via.go.call(orders, 'getAttachments', '', rest)).toMatchObject({ traceId: '中' });
    expect(JSON.parse(via.go.admin.calls.at(-1)!).timeoutMs).toBe(9000);
  });

  test.each([
    ['showObject', '1', 'args[0] (Object)'],
    ['showObject', '{"_class": "x"}', 'args[0] (key)'],
    ['showBytes', '"AP8="', 'args[0] (byte[])'],
    ['show', '{"measure": "NaN"}', 'args[0].measure'],
  ])('%s(%s) is refused', async (method, args, words) => {
    expect(await refused('go', types, method, args)).toContain(words);
  });

  test('a failure says what the admin keeps to itself', async () => {
    expect((await via.go.fails(types, 'failRuntime')).cause).toMatch(/whether the provider threw.*may have run/);
    expect((await via.go.fails(types, 'showStatus', '"PAID"')).cause).toContain(
      'lab.Model.Status, which Java cannot load',
    );
    expect((await via.go.fails(types, 'getNumbers')).cause).toContain('could not pass the reply on');
  });
});

describe.each(flavors)('the %s admin', (flavor) => {
  const api = flavor === 'java' ? '/api/dev' : '/api/v1';
  const isCall = (url: URL) => /\/(test|invoke)$/.test(url.pathname);

  test.each([
    ['', undefined],
    ['', '/dubbo-admin'],
    ['', 'dubbo-admin/'],
    ['', `/dubbo-admin${api}`],
    ['/dubbo-admin', '/dubbo-admin'],
    ['/dubbo-admin/#/service', api],
  ])('is found under a context path, with admin_url ending in "%s" and the prefix %s', async (path, prefix) => {
    const admin = await standInAdmin(testOwner(), flavor, { context: '/dubbo-admin' });
    const keys = {
      admin_url: admin.url + path,
      admin_cookie: admin.pasted(),
      ...(prefix && { admin_api_prefix: prefix }),
    };
    expect(await core({ found: keys }).text('dubbo_list_services')).toContain('lab.OrderService');
  });

  test('with thousands of services, a search reads every page and says that it left methods out', async () => {
    const { value, admin } = await loggedIn(flavor, { generated: 2100 });
    const found = await value('dubbo_list_services', { keyword: 'generator 2099' });
    expect(found.services).toMatchObject([{ service: 'many.Service2099', applications: ['generator'] }]);
    expect(found.incomplete).toEqual([expect.stringContaining('Method names were not searched')]);
    expect(admin.requests.length).toBeLessThan(40);
  });

  test('a service that cannot be read is named, and is never called on a guess', async () => {
    const { value, fails, admin } = await loggedIn(flavor);
    admin.intercept = (url) => (/blue/.test(url.href) ? [500, { message: 'broken' }] : undefined);
    expect((await value('dubbo_list_services')).incomplete).toEqual([
      expect.stringMatching(/^lab.OrderService: .*HTTP 500/),
    ]);
    expect(await fails('lab.OrderService', 'getOrigin')).toMatchObject({ kind: 'server', detail: 'broken' });
  });

  test.each<[string, () => Promise<Answer>]>([
    ['timeout', () => new Promise(() => {})],
    ['unreachable', () => Promise.reject(new Error('The connection drops.'))],
    ['', () => Promise.resolve([504, '<html>Gateway Timeout</html>'])],
  ])('a call that gets no answer is sent once and may have run: %s', async (kind, answer) => {
    const { fails, admin } = await loggedIn(flavor, { keys: { timeout: 1500 } });
    admin.intercept = (url) => (isCall(url) ? answer() : undefined);
    const problem = await fails(types, 'nothing');
    expect([problem.kind, problem.cause]).toEqual([
      expect.stringContaining(kind),
      expect.stringContaining('may have run'),
    ]);
    expect(admin.requests.filter(({ url }) => isCall(url))).toHaveLength(1);
  });

  test.each([401, 403, 302, 307, 200])('HTTP %i in front of a read or a call says how to log in', async (status) => {
    const signOn = await httpServer(testOwner(), () => [200]);
    const { problem, fails, admin, file } = await loggedIn(flavor);
    const turnAway: Answer = [
      status,
      '<html>',
      { location: `${signOn.url}/?ticket=secret`, 'content-type': 'text/html' },
    ];
    admin.intercept = () => turnAway;
    const problems = [await problem('dubbo_list_services')];
    admin.intercept = (url) => (isCall(url) ? turnAway : undefined);
    problems.push(await fails(types, 'nothing'));
    const expected = { kind: 'login', next: expect.stringContaining(`txlens --config ${file} login prod`) };
    expect(problems).toMatchObject([expected, expected]);
    expect(JSON.stringify(problems)).not.toContain('secret');
    expect(signOn.requests).toEqual([]);
  });

  test("the admin's words hold neither the login nor a provider's token", async () => {
    const { problem, admin } = await loggedIn(flavor);
    admin.intercept = () => [500, { message: `saw ${admin.token} at dubbo://a:1/b?token=lab-token&side=provider` }];
    expect((await problem('dubbo_list_services')).detail).toBe(
      'saw ****** at dubbo://a:1/b?token=******&side=provider',
    );
  });
});

test('the approval page warns that the Java admin can repeat a write', async () => {
  const approver = vi.fn<Approver>().mockResolvedValue(false);
  const { fails, admin } = await loggedIn('java', { approver, keys: { readonly: '' } });
  await fails(orders, 'createSlowly', '1500');
  expect(approver.mock.calls[0]?.[0].warning).toContain('up to three times');
  expect(admin.calls).toEqual([]);
});

test("among the Go admin's registries, none is guessed", async () => {
  const meshes = ['other', 'lab'];
  expect((await (await loggedIn('go', { meshes })).problem('dubbo_list_services')).next).toContain(
    '?mesh= and one of: other, lab',
  );
  const chosen = await loggedIn('go', { meshes, keys: { admin_api_prefix: '/api/v1?mesh=lab' } });
  expect(await chosen.call(types, 'getBytes', '3')).toBe('AAEC');
});

test('over Triple, the Go admin gets no attachment that a header would change', async () => {
  const { fails, admin } = await loggedIn('go');
  const detail = { code: 'Success', data: { dubboVersions: ['3.3.7'], rpcProtocols: ['tri'] } };
  admin.intercept = (url) => (url.pathname.endsWith('/application/detail') ? [200, detail] : undefined);
  for (const attachments of [{ traceId: 'a' }, { trace: '中' }])
    expect((await fails(orders, 'getAttachments', '', { attachments })).cause).toContain('cannot carry the attachment');
  expect(admin.calls).toEqual([]);
});

test('a server that is no dubbo-admin is not an empty list', async () => {
  const { url } = await httpServer(testOwner(), () => [200, { status: 'UP' }]);
  expect((await core({ wrong: { admin_url: url } }).problem('dubbo_list_services')).kind).toBe('bad-reply');
});
