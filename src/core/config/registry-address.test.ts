import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Configuration } from './configuration.ts';
import { parseProperties } from './properties.ts';
import { addressMap, registryAddress, showRegistry } from './registry-address.ts';

test.for<[string, object]>([
  ['zk', { hosts: [{ host: 'zk', port: 2181 }], chroot: '', root: '/dubbo', applicationsRoot: '/services' }],
  [
    'zookeeper://a:1，b:2/?backup=c:3&group=dubbo-test',
    { hosts: [{ host: 'a' }, { host: 'b' }, { port: 3 }], root: '/dubbo-test', applicationsRoot: '/dubbo-test' },
  ],
  ['zookeeper://a:1,zookeeper://b:2', { hosts: [{ host: 'a' }, { host: 'b' }] }],
  ['zookeeper://[::1]:2182', { hosts: [{ host: '::1', port: 2182 }] }],
  ['a:1,b:2/prod/', { hosts: [{ port: 1 }, { port: 2 }], chroot: '/prod' }],
  ['zookeeper://a:1?backup=b:2/prod', { hosts: [{ port: 1 }, { port: 2 }], chroot: '/prod' }],
  ['zookeeper://a:1/org.apache.dubbo.registry.RegistryService?application=x', { chroot: '' }],
  ['zookeeper://ops:p@s:s/+@a:1', { hosts: [{ host: 'a' }], login: { username: 'ops', password: 'p@s:s/+' } }],
  [
    'nacos://n:8848?namespace=dev&group=orders&username=u&password=a@b+%',
    { urls: ['http://n:8848/nacos'], namespace: 'dev', group: 'orders', login: { password: 'a@b+%' } },
  ],
  ['nacos://n?username=u&password=a:b@c', { urls: ['http://n:8848/nacos'], login: { password: 'a:b@c' } }],
  [
    'nacos+https://n,m:1/context?namespace=public',
    { urls: ['https://n:443/context', 'https://m:1/context'], namespace: undefined },
  ],
  [
    'dubbo://a; tri://b/x.S?version=1',
    {
      providers: [
        { address: { port: 20_880 }, service: undefined },
        { protocol: 'tri', service: 'x.S' },
      ],
    },
  ],
  ['redis://r:6379', { kind: 'unsupported', what: 'redis://' }],
])('the registry %s', ([written, registry]) => {
  expect(registryAddress.read(written)).toMatchObject(registry);
});

test('whatever a password holds, it is read whole or the address is refused, and it is never shown', async () => {
  const password = fc
    .string({ unit: fc.constantFrom(...'aZ1@:/?,#=&%+'.split('')), minLength: 1 })
    .map((text) => `${text}S3CRET`);
  await fc.assert(
    fc.property(password, (given) => {
      const address = registryAddress.read(`zookeeper://ops:${given}@zk:2181?group=g`);
      if (!address) return;
      expect(address).toMatchObject({ login: { password: given } });
      expect(showRegistry(address)).toBe('zookeeper://zk:2181?group=g');
    }),
    { numRuns: 2000 },
  );
});

test('an address map takes hosts with or without ports', () => {
  expect(addressMap.read('a:1 = b:2，c=d')).toMatchObject([
    [
      { host: 'a', port: 1 },
      { host: 'b', port: 2 },
    ],
    [
      { host: 'c', port: 0 },
      { host: 'd', port: 0 },
    ],
  ]);
  expect(addressMap.read('a:1')).toBeUndefined();
});

test("the registry's login goes to a metadata center only on the same servers", () => {
  function metadataAt(address: string) {
    const keys = ['registry=zk:1', 'registry_username=ops', 'registry_password=p', `metadata_report=${address}`];
    const source = parseProperties('file', keys.map((key) => `env.a.${key}`).join('\n'));
    return new Configuration([source], 'file').environment('a').dubbo;
  }
  expect(metadataAt('zk:1?group=other')).toMatchObject({ metadata: { login: { password: 'p' } } });
  expect(metadataAt('elsewhere:1')).toMatchObject({ metadata: { login: undefined } });
});
