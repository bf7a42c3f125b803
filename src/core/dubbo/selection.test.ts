import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseProvider } from './registry/provider.ts';
import { callable } from './selection.ts';

const providers = (...queries: string[]) =>
  queries.map((query, index) => parseProvider(encodeURIComponent(`dubbo://127.0.0.1:${index + 1}/a.S?${query}`))!);
const ports = (key: object, ...queries: string[]) =>
  callable({ service: 'a.S', ...key }, providers(...queries)).map(({ port }) => port);

test('a sole version and group are chosen by themselves, and a choice is never guessed', () => {
  expect(ports({}, 'version=1&group=g', 'version=1&group=g')).toEqual([1, 2]);
  expect(ports({ version: '2' }, 'version=2&group=g', 'version=2', 'version=1')).toEqual([2]);
  expect(() => ports({}, 'version=1', 'version=2')).toThrow('several versions or groups');
  expect(() => ports({}, 'group=a', 'group=b')).toThrow('several versions or groups');
});

test('a disabled or tagged provider gets no call, and another serialization is named', () => {
  expect(ports({}, 'enabled=false', 'dubbo.tag=gray', 'x=y')).toEqual([3]);
  expect(() => ports({}, 'serialization=kryo')).toThrow('it takes kryo');
});

test('a token keeps its characters, and no entry makes the parser throw', async () => {
  expect(providers('token=a+b%2=&x=1')[0].token).toBe('a+b%2=');
  const entry = fc.oneof(
    fc.string(),
    fc.string().map((tail) => `dubbo%3A%2F%2Fh%3A1%2F${tail}`),
  );
  await fc.assert(fc.property(entry, (text) => [undefined, 'dubbo'].includes(parseProvider(text)?.protocol)));
});
