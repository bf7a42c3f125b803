import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseProvider } from './registry/provider.ts';
import { callable } from './selection.ts';
import { obstacle } from './transport/wire.ts';

const providers = (...queries: string[]) =>
  queries.map((query, index) => parseProvider(`dubbo://127.0.0.1:${index + 1}/a.S?${query}`)!);
const ports = (key: object, ...queries: string[]) =>
  callable({ obstacle }, { service: 'a.S', ...key }, { found: providers(...queries), incomplete: [] }).map(
    ({ port }) => port,
  );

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

test('a tag or a provider that was asked for is never replaced by another', () => {
  const all = ['enabled=false', 'dubbo.tag=gray', 'x=y', 'x=z'];
  expect(ports({ tag: 'gray' }, ...all)).toEqual([2]);
  expect(ports({ provider: '127.0.0.1:4' }, ...all)).toEqual([4]);
  expect(() => ports({ tag: 'blue' }, ...all)).toThrow('it has no tag');
  expect(() => ports({ provider: 'dubbo://127.0.0.1:1' }, ...all)).toThrow('it is disabled');
  expect(() => ports({ provider: '127.0.0.1:2' }, ...all)).toThrow('it serves only the tag gray');
  expect(() => ports({ provider: '127.0.0.1:9' }, ...all)).toThrow('is not a provider of a.S');
});

test.for([
  ['rest://h:1/a.S', 'it speaks rest'],
  ['tri://h:1/a.S?ssl-enabled=true', 'it needs TLS'],
  ['tri://h:1/a.S?proxy=nativestub', 'a protobuf service'],
  ['tri://h:1/a.S?serialization=fastjson2', 'it takes fastjson2'],
])('%s is named as one that cannot be called', ([url, reason]) => {
  expect(obstacle(parseProvider(url)!)).toContain(reason);
});

test('a token keeps its characters, and no entry makes the parser throw', async () => {
  expect(providers('token=a+b%2=&x=1')[0].token).toBe('a+b%2=');
  const entry = fc.oneof(
    fc.string(),
    fc.string().map((tail) => `dubbo://h:1/${tail}`),
  );
  await fc.assert(fc.property(entry, (text) => [undefined, 'dubbo'].includes(parseProvider(text)?.protocol)));
});
