import { describe, expect, test } from 'vitest';
import { pattern } from '../config/values.ts';
import { isReadingMethod, onlyReads } from './reading-methods.ts';

const reads =
  'get getOrder isPaid queryUpdateLog findByIdAndStatus findByStateAndCreateTime getOrDefault list_orders getURL countV2';
const writes =
  'issueRefund checkout checkOut check_in countDown getNextSequence getAndDelete findOrCreate getAndFrobnicate ' +
  'findByIdAndDelete selectByIdForUpdate getLock listen readyOrder createOrder queryThenPay get_and_delete';

const sample = '^(get|query|find|select|list|count|check|is|search|fetch|read).*$';

describe.for([
  { by: 'our verbs', patterns: [] },
  { by: "Dubbo-MCP's sample pattern", patterns: [pattern.read(sample)!] },
])('by $by', ({ patterns }) => {
  test('reads are reads', () =>
    expect(reads.split(' ').filter((name) => !isReadingMethod(name, patterns))).toEqual([]));
  test('the rest are not', () =>
    expect(writes.split(' ').filter((name) => isReadingMethod(name, patterns))).toEqual([]));
});

test.for(['load', '^load.*$', 'load[A-Z].*', '^load\\w+$'])(
  'the pattern %s replaces the verbs and keeps the other rules',
  (written) => {
    const names = ['loadOrder', 'getOrder', 'loadAndDelete', 'loaderStart', 'unload', 'loading'];
    expect(names.filter((name) => isReadingMethod(name, [pattern.read(written)!]))).toEqual(['loadOrder']);
  },
);

test.for<[string, string, boolean]>([
  ['shop.Cart', 'checkout', true],
  ['other.Cart', 'checkout', false],
  ['shop.MyCart', 'loadAll', false],
  ['Cart', 'loadAll', true],
  ['shop.Cart', 'pay', false],
  ['shop.Cart', 'getTicket', false],
  ['Cart', 'getTicket', false],
  ['other.Cart', 'getTicket', true],
  ['shop.Cart', 'getSeat', false],
])('with lists of single methods, %s.%s is a read: %s', ([service, method, isRead]) => {
  const both = ['shop.Cart.checkout', 'Cart.loadAll', 'getSeat'];
  const rules = { patterns: [], reads: [[...both, 'pay'], both], writes: ['shop.Cart.getTicket', 'getSeat'] };
  expect(onlyReads(service, method, rules)).toBe(isRead);
});
