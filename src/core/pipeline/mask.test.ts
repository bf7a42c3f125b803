import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mask, refuseMaskedInput } from './mask.ts';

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
