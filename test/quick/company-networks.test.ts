import dns from 'node:dns/promises';
import { createServer as createHttp2Server, type ServerHttp2Stream } from 'node:http2';
import { createServer } from 'node:net';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { readId } from '../../src/core/diagnosis/target.ts';
import { readUrl } from '../../src/core/dubbo/registry/provider.ts';
import { encodeFrame, FrameSplitter, HESSIAN2, OK, type Frame } from '../../src/core/dubbo/transport/frames.ts';
import { routeTo } from '../../src/core/network/proxy.ts';
import { freePort } from '../lab/processes.ts';
import { standInAdmin } from '../stand-ins/admin.ts';
import { gateway, privateCa, standInProxy } from '../stand-ins/company-network.ts';
import { listen } from '../stand-ins/listen.ts';
import { standInNacos } from '../stand-ins/nacos.ts';
import { generatedStore, recordedStore, seataAt, standInCoordinator, standInNamingServer } from '../stand-ins/seata.ts';
import { txlens } from '../support/cli.ts';
import { configFile, core, testOwner } from '../support/core.ts';

const ca = privateCa();
const tls = ca.issue('DNS:server.test,DNS:localhost,IP:127.0.0.1,IP:::1');

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  // No name is really looked up.
  const lookUp = async (host: string) => {
    if (host === 'inside.test') return [{ address: '10.0.0.7', family: 4 }];
    if (host === 'outside.test') return [{ address: '203.0.113.7', family: 4 }];
    throw new Error('ENOTFOUND');
  };
  vi.spyOn(dns, 'lookup').mockImplementation(lookUp as never);
});
afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

const coordinator = () => standInCoordinator(testOwner(), recordedStore('db'));
const seata = {
  tool: 'queryGlobalSession',
  shows: 'createOrder',
  keys: (url: string) => seataAt({ url: `${url}/#/transaction/list` }),
};

async function admin(flavor: 'java' | 'go', page: string) {
  const { port, account } = await standInAdmin(testOwner(), flavor);
  const keys = (url: string) => ({
    admin_url: url + page,
    admin_username: account.username,
    admin_password: account.password,
  });
  return { port, tool: 'dubbo_list_services', shows: 'lab.OrderService', keys };
}

/** Each is configured by a link as its console shows it. */
const servers = {
  'a coordinator': async () => ({ ...seata, port: (await coordinator()).port }),
  'a NamingServer': async () => {
    const { port } = await standInNamingServer(testOwner(), { default: { nodes: [await coordinator()] } });
    return { ...seata, port };
  },
  Nacos: async () => {
    const nacos = await standInNacos(testOwner(), '2.5.5');
    nacos.dev.register('providers:a.Orders::', { metadata: { interface: 'a.Orders', protocol: 'dubbo' } });
    const keys = (url: string) => ({ registry: `${url}/nacos/#/serviceManagement?namespace=dev-id` });
    return { port: nacos.port, tool: 'dubbo_list_services', shows: 'a.Orders', keys };
  },
  'the Java admin': () => admin('java', '/#/service'),
  'the Go admin': () => admin('go', '/admin/resources/services/list'),
};

describe.for(Object.entries(servers))('%s', ([, start]) => {
  test('is reached under a path prefix, on IPv6, with a private CA', async () => {
    const server = await start();
    const { port } = await gateway(testOwner(), server, { prefix: '/infra/a', tls, host: '::1' });
    const keys = server.keys(`https://[::1]:${port}/infra/a`);
    expect(await core({ a: { ...keys, ca_file: ca.file } }).text(server.tool)).toContain(server.shows);
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    expect(await core({ a: keys }).text(server.tool)).toMatch(/no trusted authority.*ca_file/s);
  });

  test.for(['HTTP_PROXY', 'http_proxy', 'HTTPS_PROXY', 'https_proxy'])(
    'is reached through %s, with a login',
    async (name) => {
      const [server, proxy] = [await start(), await standInProxy(testOwner(), 'me:p@ss')];
      const scheme = name.split('_')[0].toLowerCase();
      const { port } = scheme === 'https' ? await gateway(testOwner(), server, { tls }) : server;
      const call = () =>
        core({ a: { ...server.keys(`${scheme}://server.test:${port}`), ca_file: ca.file } }).text(server.tool);
      vi.stubEnv(name, `me:p%40ss@127.0.0.1:${proxy.port}`);
      expect(await call()).toContain(server.shows);
      expect(new Set(proxy.seen)).toEqual(new Set(['server.test']));

      vi.stubEnv(name, `me:hunter2@127.0.0.1:${proxy.port}`);
      const failure = await call();
      expect(failure).toMatch(new RegExp(`wants a login.*the proxy ${proxy.url}, from ${name}.*NO_PROXY`, 's'));
      expect(failure).not.toContain('hunter2');
    },
  );
});

const sessionsWith = async (keys: object) => core({ a: { ...keys } }).text('queryGlobalSession');

test('a proxy that is down, or that cannot reach the server, is named', async () => {
  const [proxy, closed] = [await standInProxy(testOwner()), await freePort()];
  for (const scheme of ['http', 'https']) {
    const keys = { 'seata.url': `${scheme}://server.test:${closed}` };
    expect(await sessionsWith({ ...keys, proxy: proxy.url })).toMatch(/HTTP 502.*through the proxy.*no_proxy/s);
    expect(await sessionsWith({ ...keys, proxy: `127.0.0.1:${closed}` })).toMatch(/ECONNREFUSED.*through the proxy/s);
  }
});

test('a name server that never answers is named', async () => {
  vi.stubEnv('HTTP_PROXY', (await standInProxy(testOwner())).url);
  vi.spyOn(dns, 'lookup').mockReturnValue(new Promise<never>(() => {}));
  expect(await sessionsWith({ 'seata.url': 'server.test', timeout: 50 })).toContain('still being looked up');
});

test.for(['http', 'https'])('a proxy with TLS of its own carries %s', async (scheme) => {
  const [server, proxy] = [await coordinator(), await standInProxy(testOwner(), undefined, tls)];
  const { port } = scheme === 'https' ? await gateway(testOwner(), server, { tls }) : server;
  const keys = { 'seata.url': `${scheme}://server.test:${port}`, proxy: `https://localhost:${proxy.port}` };
  expect(await sessionsWith({ ...keys, proxy: `https://127.0.0.1:${proxy.port}` })).toContain('needs a host name');
  expect(await sessionsWith({ ...keys, ca_file: ca.file })).toContain(seata.shows);
  expect(await sessionsWith(keys)).toMatch(/no trusted authority.*through the proxy/s);
});

test('loopback goes direct, whatever is set', async () => {
  const [{ url }, proxy] = [await coordinator(), await standInProxy(testOwner())];
  vi.stubEnv('HTTP_PROXY', proxy.url);
  for (const more of [{}, { proxy: proxy.url }]) {
    expect(await core({ a: { 'seata.url': url, ...more } }).text(seata.tool)).toContain(seata.shows);
  }
  expect(proxy.seen).toEqual([]);
});

test.for<[host: string, noProxy: string, isProxied: boolean]>([
  ['outside.test', '', true],
  ['203.0.113.7', '203.0.112.0/24, side.test', true],
  ['outside.test', 'side.test,outside.test:81', true],
  ['[2001:db8::7]', '2001:db8::8', true],
  ['localhost', '', false],
  ['[::1]', '', false],
  ['inside.test', '', false],
  ['172.20.0.7', '', false],
  ['[fd00::7]', '', false],
  ['outside.test', 'a, .TEST', false],
  ['outside.test', '*.test:80', false],
  ['outside.test', '*', false],
  ['203.0.113.7', '203.0.113.0/24', false],
  ['203.0.113.7', '203.*', false],
  ['[2001:db8::7]', '[2001:db8:0::7]:80', false],
])('%s with NO_PROXY=%s is proxied: %s', async ([host, noProxy, isProxied]) => {
  vi.stubEnv('HTTP_PROXY', 'http://proxy.test:3128');
  for (const name of ['NO_PROXY', 'no_proxy']) {
    vi.stubEnv(name, noProxy);
    expect('proxy' in (await routeTo(new URL(`http://${host}`), {}))).toBe(isProxied);
    vi.stubEnv(name, undefined);
  }
});

test('the keys come before the variables, and a variable that is passed over says why', async () => {
  const [url, proxy] = [new URL('http://inside.test'), 'http://own.test/'];
  vi.stubEnv('HTTP_PROXY', 'http://proxy.test');
  expect((await routeTo(url, {})).hint).toContain('HTTP_PROXY is not used for a private address');
  vi.stubEnv('HTTP_PROXY', 'socks5://proxy.test');
  expect((await routeTo(url, {})).hint).toContain('HTTP_PROXY was not used');
  vi.stubEnv('NO_PROXY', '*');
  expect((await routeTo(url, { proxy })).proxy?.url).toBe(proxy);
  expect(await routeTo(url, { proxy, noProxy: ['.test'] })).toEqual({});
});

// OpenSSL finds the system's store by SSL_CERT_FILE.
test.for(['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'])('a CA in %s is trusted', async (name) => {
  const { port } = await gateway(testOwner(), await coordinator(), { tls });
  const file = configFile({ a: { 'seata.url': `https://127.0.0.1:${port}` } });
  const { stdout } = await txlens(['--config', file, 'call', seata.tool], { env: { [name]: ca.file } });
  expect(stdout).toContain(seata.shows);
});

test('each fault of a certificate or a ca_file is named', async () => {
  const [plain, proxy] = [await coordinator(), await standInProxy(testOwner())];
  const { port } = await gateway(testOwner(), plain, { tls: ca.issue('DNS:other.test') });
  const keys = { 'seata.url': `https://127.0.0.1:${port}`, ca_file: ca.file };
  expect(await sessionsWith(keys)).toContain('is for another host');
  expect(await sessionsWith({ ...keys, 'seata.url': `https://server.test:${port}`, proxy: proxy.url })).toContain(
    'is for another host',
  );
  expect(await sessionsWith({ ...keys, ca_file: tls.keyFile })).toContain('holds no PEM certificate');
  expect(await sessionsWith({ ...keys, ca_file: '~/none.pem' })).toContain(`${process.env.HOME}/none.pem (ENOENT)`);
  expect(await sessionsWith({ ...keys, 'seata.url': `https://127.0.0.1:${plain.port}` })).toContain(
    'does not speak HTTPS',
  );
});

describe('IPv6', () => {
  test.for(['0:0:0:0:0:0:0:1', 'fd00::7'])('an xid on %s is found', async (host) => {
    const xid = `${host}:8091:5576000000000000712`;
    const { url } = await standInCoordinator(
      testOwner(),
      generatedStore('db', 1, () => ({ xid })),
    );
    expect(readId(`xid = ${xid},`)).toBe(xid);
    expect(await core({ a: { 'seata.url': url } }).text(seata.tool, { xid })).toContain(seata.shows);
  });

  test.for(['[fd00::7]', 'fd00:0:0:0:0:0:0:7'])('a provider that registered as %s is read', (host) => {
    expect(readUrl(`dubbo://${host}:20880/a.S?a=b`)?.address).toEqual({ host: 'fd00::7', port: 20_880 });
  });

  const call = (keys: object) => core({ a: { ...keys } }).text('dubbo_invoke', { service: 'a.S', method: 'get' });

  test('a dubbo:// provider is called through address_map', async () => {
    const server = createServer((socket) => {
      const splitter = new FrameSplitter();
      socket.on('data', (chunk: Buffer) => {
        for (const frame of splitter.push(chunk) as Iterable<Frame>) {
          // A value follows, and it is the int 7.
          socket.write(encodeFrame({ ...frame, flags: HESSIAN2, status: OK, body: Buffer.from('9197', 'hex') }));
        }
      });
    });
    const { port } = await listen(testOwner(), server, 0, '::1');
    const registered = await freePort();
    const address_map = `[0:0:0:0:0:0:0:1]:${registered}=[::1]:${port}`;
    expect(await call({ registry: `dubbo://[::1]:${registered}/a.S`, address_map })).toContain('\n7\n');
  });

  test('a tri:// provider is called', async () => {
    const server = createHttp2Server().on('stream', (stream: ServerHttp2Stream) => {
      stream.resume().respond({ ':status': 200 }, { waitForTrailers: true });
      stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' }));
      stream.end(Buffer.from('000000000d0a086865737369616e34120197', 'hex'));
    });
    const { port } = await listen(testOwner(), server, 0, '::1');
    expect(await call({ registry: `tri://[::1]:${port}/a.S` })).toContain('\n7\n');
  });
});
