import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mask as maskWith, refuseMaskedInput } from './mask.ts';

const mask = (value: unknown, masking: boolean, ...maskedFields: string[]) =>
  maskWith(value, { masking, maskedFields });

const cases: [unknown, unknown][] = [
  ['13812345678', '138****5678'],
  ['手机+86 138-1234-5678，已注册', '手机+86 138****5678，已注册'],
  ['110101199003072345', '110101********2345'],
  ['id:44030120000229123X', 'id:440301********123X'],
  ['li.lei@example.com', 'l***@example.com'],
  [{ mobile: 13812345678 }, { mobile: '138****5678' }],
  [{ bankCardNo: '6222021234567890128' }, { bankCardNo: '6222********0128' }],
  [{ user: [{ loginPassword: 'x', accessToken: 7 }] }, { user: [{ loginPassword: '******', accessToken: '******' }] }],
  [{ token: { value: 'abc' } }, { token: { value: '******' } }],
  ['{"password":"a b","n":1}', '{"password":"******","n":1}'],
  [
    '{"password":"a\\"b","mobile":13812345678,"id":1694000000000087810}',
    '{"password":"******","mobile":"138****5678","id":1694000000000087810}',
  ],
  ['body {"pwd":"a\\"b","n":1} sent', 'body {"pwd":"******","n":1} sent'],
  ['"{\\"token\\":\\"a\\\\\\"b\\"}"', '"{\\"token\\":\\"******\\"}"'],
  ["User{cardNo='622202123456789012', token=null}", "User{cardNo='6222********9012', token=null}"],
  ['Invalid token: a1b2, 密码 pwd：x9', 'Invalid token: ******, 密码 pwd：******'],
  ['paid with 4111111111111111.', 'paid with 4111********1111.'],
  ['6222 0212 3456 7890 128', '6222********0128'],
  [{ remark: '退到6222021234567890128' }, { remark: '退到6222********0128' }],
  ['银行卡号：6224837590218674173', '银行卡号：6224********4173'],
  ['db.password = x y', 'db.password = ****** y'],
  ['pwd   =\tx, secret =y, token= z', 'pwd   =\t******, secret =******, token= ******'],
  ["SET `password` = 'a', \"token\"='b'", "SET `password` = '******', \"token\"='******'"],
  ["{'password': 'a'}", "{'password': '******'}"],
  ['token : x', 'token : ******'],
  ['token :x, pwd ： y', 'token :******, pwd ： ******'],
  ['password:   a1', 'password:   ******'],
  ["SET password = 'a b' WHERE id = 1", "SET password = '******' WHERE id = 1"],
  ['<db password="a b" token: "c1"/>', '<db password="******" token: "******"/>'],
  ['sent {"pwd"  :  "a"}', 'sent {"pwd"  :  "******"}'],
  ['User(name=a, password=b)', 'User(name=a, password=******)'],
  [
    { 13812345678: 1, 13800005678: 2 },
    { '138****5678': 1, '138****5678#2': 2 },
  ],
];

test.for(cases)('%j is masked, and is then refused as an argument', ([given, expected]) => {
  expect(mask(given, true)).toEqual(expected);
  expect(mask(given, false)).toEqual(given);
  expect(() => refuseMaskedInput(given)).not.toThrow();
  expect(() => refuseMaskedInput(expected)).toThrow('masked value');
});

test.for([
  '202501051200001234',
  '1694000000000087810',
  '6224837590218674191',
  'Branch 6224837590218674173 of 10.0.0.1:8091:6222021234567890128',
  '订单号：310000202501051234, orderId=4111111111111111',
  { orderNo: '310000202501051234', pk: '4111111111111111', key: { code: '4111111111111111' } },
  '{ "n": 1.50, "hasToken": true }',
  'a.UserToken:1.0.0 holds user_token:42',
  'Invalid token: expired. The password is wrong.',
  'if (token == null) or token = null',
  'password =\nname = a',
  'sent {"url":"/a?token=","n":1}',
  "Field 'password': must not be blank",
  'SO13812345678',
  { orderId: 13812345678, createdAt: '2026-01-02T03:04:05.678+08:00' },
  { branchId: '110101199003072345' },
  { password: null, hasToken: true },
])('%j stays whole', (given) => {
  expect(mask(given, true)).toEqual(given);
});

test.for([
  ['jdbc:mysql://db/shop?user=a&password=p4ss&x=1', 'jdbc:mysql://db/shop?user=a&password=******&x=1'],
  ['jdbc:mysql://a:p@4ss@db/shop', 'jdbc:mysql://a:******@db/shop'],
  ['jdbc:oracle:thin:scott/p4ss@db:1521:x', 'jdbc:oracle:thin:scott/******@db:1521:x'],
])('the login in %s goes even with masking off, and the rest still works as a filter', ([resourceId, shown]) => {
  for (const enabled of [true, false]) expect(mask({ resourceId }, enabled)).toEqual({ resourceId: shown });
  expect(() => refuseMaskedInput({ resourceId: shown })).not.toThrow();
});

test('with masking off, JSON comes out as it went in', async () => {
  const same = (value: unknown) => JSON.stringify(mask(value, false)) === JSON.stringify(value);
  await fc.assert(fc.property(fc.jsonValue(), same), { examples: [[JSON.parse('{"__proto__": {"a": 1}}')]] });
});

test.for(['url', 'identityUrl', 'mobileGateway', 'xid'])(
  'a login in a URL goes whatever the field %s is taken for',
  (key) => {
    expect(mask({ [key]: 'redis://app:p4ss@cache:6379' }, true)).toEqual({ [key]: 'redis://app:******@cache:6379' });
  },
);

test("a user's field is masked in data and in text, however it is spelt, and not in a result's own fields", () => {
  const result = {
    name: 'getOrder',
    value: [{ real_name: 'a', name: { first: 'b' }, city: 'c' }],
    rows: [{ REAL_NAME: 'a' }],
    detail: 'User(realName=a, city=c)\nField not equals, name real_name, old value a, new value b',
  };
  expect(mask(result, true, 'realName', 'name')).toEqual({
    name: 'getOrder',
    value: [{ real_name: '******', name: { first: '******' }, city: 'c' }],
    rows: [{ REAL_NAME: '******' }],
    detail: 'User(realName=******, city=c)\nField not equals, name real_name, ******',
  });
  expect(mask(result, false, 'name')).toEqual(result);
});

test('no Seata id is taken for a card, whatever its node', async () => {
  const id = fc
    .tuple(fc.bigInt(0n, 1023n), fc.bigInt(2n ** 36n, 2n ** 37n), fc.bigInt(0n, 4095n))
    .map(
      ([node, time, counter]) =>
        `Branch ${(node << 53n) | (time << 12n) | counter}, held by ${(node << 53n) | (time << 12n)}`,
    )
    // One of 18 digits can have the form of an identity number, which has tests of its own.
    .filter((text) => !/ \d{18}$/.test(text));
  await fc.assert(
    fc.property(id, (text) => mask(text, true) === text),
    { numRuns: 5000 },
  );
});

test('JSON in a string stays JSON, and loses its secret', async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), fc.jsonValue(), (password, other) => {
      const text = JSON.stringify({ inner: JSON.stringify({ password, other }) });
      return JSON.parse(JSON.parse(mask(text, true) as string).inner).password === '******';
    }),
  );
});

test('a name that ends in a digit is masked in text too', () => {
  expect(mask('cardPhone2: 4111111111111112', true)).toBe('cardPhone2: 4111********1112');
});
