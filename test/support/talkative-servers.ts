// An environment with a secret in every place that can hold one, on servers that repeat all that they were told.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSecretKey } from '../../src/core/config/lines.ts';
import { environmentKeys } from '../../src/core/config/schema.ts';
import { writeHessian } from '../../src/core/dubbo/hessian/writer.ts';
import { encodeFrame, FrameSplitter, HESSIAN2, type Frame } from '../../src/core/dubbo/transport/frames.ts';
import { standInAdmin } from '../stand-ins/admin.ts';
import { httpServer, tcpServer, type Answer } from '../stand-ins/listen.ts';
import { standInNacos } from '../stand-ins/nacos.ts';
import { standInNamingServer, type Row } from '../stand-ins/seata.ts';
import { scratchFolder } from './core.ts';
import type { Planted } from './planted.ts';
import { repairableStore } from './repairable.ts';

/** How the HTTP servers answer. `said` is every login that came over this connection. */
export const failures = {
  'an error in a 200': (said) => [200, { code: '500', message: said }],
  'HTTP 500': (said) => [500, { code: 'InternalError', message: said }],
  'HTTP 401': (said) => [401, { message: said }],
  'a page': (said) => [200, `<html>${said}</html>`, { 'content-type': 'text/html' }],
  'a redirect': (said) => [302, '', { location: `http://sign-on.test/?from=${encodeURIComponent(said)}` }],
  'a cut connection': () => Promise.reject(new Error('This drops the connection.')),
} satisfies Record<string, (said: string) => Answer | Promise<Answer>>;
export type Failure = keyof typeof failures;

const inEveryForm = (secret: string) =>
  `${secret} ${encodeURIComponent(secret)} ${JSON.stringify(secret)} ${Buffer.from(secret).toString('base64')}`;

/** It turns each client away, with words that hold the password. */
function refusingDatabase(owner: AsyncDisposableStack, password: string) {
  const body = Buffer.from([0xff, 0x15, 0x04, ...Buffer.from(`#28000Access denied for ${inEveryForm(password)}`)]);
  return tcpServer(owner, (socket) => socket.end(Buffer.from([body.length, 0, 0, 0, ...body])));
}

/** It fails each call, and quotes the request. */
const quotingProvider = (owner: AsyncDisposableStack) =>
  tcpServer(owner, (socket) => {
    const splitter = new FrameSplitter();
    socket.on('data', (chunk: Buffer) => {
      for (const { id, body } of splitter.push(chunk) as Iterable<Frame>) {
        const words = writeHessian([`Cannot decode ${body.toString().replace(/\p{Cc}/gu, ' ')}`]);
        socket.write(encodeFrame({ flags: HESSIAN2, status: 40, id, body: words }));
      }
    });
  });

export async function talkativeServers(owner: AsyncDisposableStack, planted: Planted, isMasking: boolean) {
  const secret = planted.secret.bind(planted);
  const plain = (place: string) => secret(place, '');
  const inUrl = (place: string) => encodeURIComponent(secret(place));
  const state = { failure: undefined as Failure | undefined };

  const { store, inputs } = repairableStore();
  const resourceId = `jdbc:mysql://db1/stock?user=shop&password=${plain('a resource id')}`;
  // With masking off, a field of the user's own data is shown, whatever its name.
  const named = (place: string) => (isMasking ? plain(place) : 'shown');
  const applicationData = JSON.stringify({
    link: `https://u:${plain('a URL in application data')}@pay.test/`,
    token: named('application data'),
  });
  for (const row of [...store.locks, ...store.transactions.flatMap((one): Row[] => one.branchSessionVOs)])
    Object.assign(row, { resourceId, applicationData });
  const naming = await standInNamingServer(owner, { default: { nodes: [{ store, host: '127.0.0.1', port: 1 }] } });
  naming.login.token = `Bearer ${plain("Seata's token")}`;

  const provider = await quotingProvider(owner);
  const nacos = await standInNacos(owner, '2.5.5', 'all');
  const metadata = { token: plain("a provider's token"), methods: 'getOrder,save' };
  nacos.public.provide('lab.OrderService', { port: provider.port, metadata });
  const [java, go] = [await standInAdmin(owner, 'java'), await standInAdmin(owner, 'go')];
  [java.token, go.token] = [plain("dubbo-admin's token"), plain('admin_cookie')];

  // One proxy stands before them all. It swaps the planted logins for those that the stand-ins know.
  const servers: Record<string, { url: string; password: string }> = {
    'seata.test': { url: naming.url, password: 'seata' },
    'nacos.test': { url: nacos.url, password: 'nacos' },
    'java.test': { url: java.url, password: java.account.password },
    'go.test': { url: go.url, password: go.account.password },
  };
  const toldOn = new WeakMap<object, Set<string>>();
  const proxy = await httpServer(owner, async (url, { method, headers, socket }, body): Promise<Answer> => {
    const { url: target, password } = servers[url.hostname];
    const told = toldOn.getOrInsert(socket, new Set());
    const isLogin = url.pathname.endsWith('/login');
    const { authorization = '', cookie = '', accept = '*/*' } = headers;
    for (const one of [authorization, cookie, headers['proxy-authorization'], isLogin && url.search + body])
      if (one) told.add(one.replace(/^(Bearer|Basic) |^session=/, ''));
    const said = `Bad request ${[...told].join(' ')}`;
    if (state.failure) return failures[state.failure](said);
    if (url.hostname === 'seata.test' && !isLogin && method !== 'GET') return failures['an error in a 200'](said);

    const real = (text: string) => text.replace(/Zq\w+(%2B%22%C3%A9|\+\\"é)/, password);
    const reply = await fetch(target + url.pathname + real(url.search), {
      method,
      headers: {
        ...Object.fromEntries(Object.entries(headers as Row).filter(([name]) => name.startsWith('x-seata'))),
        authorization: authorization.replace(plain("Nacos's token"), 'nacos.0'),
        cookie,
        accept,
      },
      body: real(body) || undefined,
    });
    const kept = [...reply.headers].filter(([name]) => ['content-type', 'set-cookie'].includes(name));
    return [reply.status, (await reply.text()).replace('nacos.0', plain("Nacos's token")), Object.fromEntries(kept)];
  });

  const keys = Object.fromEntries(
    Object.keys(environmentKeys)
      .filter(isSecretKey)
      .map((key) => [key.replace('NAME', 'stock'), secret(key)]),
  );
  const jdbc = async (place: string, login = '', query = '') =>
    `jdbc:mysql://${login}127.0.0.1:${(await refusingDatabase(owner, secret(place))).port}/stock${query}`;

  const { xid } = inputs.changeGlobalStatus;
  const log = join(scratchFolder(), 'seata.log');
  const lines = [
    `rm client is not connected. dbkey:${resourceId},clientId:order:10.0.0.5:1`,
    `Rollback branch transaction fail and will retry: cannot log in with ${inEveryForm(keys['seata.store.password'])}`,
    `store.db.password = ${keys['seata.store.password']}`,
    `registry nacos://10.0.0.5:8848?username=nacos&password=${plain('a parameter in a log')}&secretKey=${plain('a key in a log')}`,
    `export dubbo://10.0.0.5:20880/lab.Vault?side=provider&token=${plain('a token in a log')}`,
    `registry://10.0.0.5:2181/R?export=dubbo%3A%2F%2F10.0.0.5%2FV%3Ftoken%3D${plain('an encoded URL in a log')}%26a%3Db`,
    `headers Authorization: Bearer ${plain('a header in a log')} password=${named('a field in a log')}`,
  ];
  writeFileSync(log, lines.map((line) => `${new Date().toISOString()} ERROR xid = ${xid} ${line}\n`).join(''));

  const shared = { proxy: `http://me:${inUrl('proxy')}@127.0.0.1:${proxy.port}`, data_masking: isMasking };
  const attachments = {
    'attachment.sign': secret('attachment.sign'),
    'attachment.userToken': secret('attachment.userToken'),
  };
  const { admin_password, admin_cookie: _cookie, ...ownKeys } = keys;
  const environments = {
    main: {
      ...shared,
      ...ownKeys,
      ...attachments,
      'seata.url': 'http://seata.test',
      'seata.username': 'seata',
      'seata.store.url': await jdbc('seata.store.password'),
      'seata.store.username': 'reader',
      'seata.store.repair': true,
      'seata.store.repair_username': 'repairer',
      'database.stock.url': await jdbc('database.NAME.password'),
      'database.stock.resource_id': resourceId,
      'database.stock.username': 'reader',
      'database.stock.sql': true,
      'database.a.url': await jdbc('a JDBC parameter', '', `?user=u&password=${inUrl('a JDBC parameter')}`),
      'database.b.url': await jdbc('a JDBC login', `u:${inUrl('a JDBC login')}@`),
      'seata.logs': log,
      'seata.logs_command': `set -x; : --password ${plain('a flag')} TOKEN='${plain('a variable')}' -u me:${plain('a login')}; exit 1`,
      registry: 'nacos://nacos.test:8848',
      registry_username: 'nacos',
    },
    inline: {
      ...shared,
      registry: `nacos://nacos:${secret('a login in registry')}@nacos.test:8848`,
      metadata_report: `nacos://nacos.test:8848?username=nacos&password=${secret('metadata_report')}`,
    },
    direct: {
      ...shared,
      ...attachments,
      registry: `dubbo://127.0.0.1:${provider.port}/lab.OrderService?token=${plain('a token in registry')}`,
    },
    java: { ...shared, ...attachments, admin_url: 'http://java.test', admin_username: 'root', admin_password },
    go: { ...shared, admin_url: 'http://go.test', admin_cookie: `session=${go.token}` },
    // A setting that is refused must not be quoted.
    ...Object.fromEntries(
      Object.keys(environmentKeys)
        .filter((key) => /url$|^(registry|metadata_report|proxy)$/.test(key))
        .map((key, at) => [
          `broken${at}`,
          { registry: '127.0.0.1:1', [key]: `http://u:${plain(`a wrong ${key}`)}/#@[` },
        ]),
    ),
  };
  return { state, environments, inputs, xid: xid as string, admin: java };
}
