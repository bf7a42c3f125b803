import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/core.ts';
import { Application, springDocuments } from './spring.ts';
import { suggestFrom } from './suggestions.ts';

function workspace(files: Record<string, string | Buffer>) {
  const root = scratchFolder();
  return Object.entries(files).map(([name, content]) => {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return { root, path };
  });
}

function suggested(files: Record<string, string | Buffer>): string[] {
  const { groups, skipped } = suggestFrom(workspace(files));
  const lines = groups.flatMap(({ name, suggestions }) =>
    suggestions.map(({ kind, address, fallbacks, username, password, more = {}, fault }) =>
      [
        name && `[${name}]`,
        kind,
        address,
        ...fallbacks,
        username,
        password,
        ...Object.entries(more).map((pair) => pair.join('=')),
        fault,
      ]
        .filter(Boolean)
        .join(' '),
    ),
  );
  return [...lines, ...skipped];
}

afterEach(() => void vi.unstubAllEnvs());

test('each profile has what the application would see under it, the active one first', () => {
  const files = {
    'order/application.yml': `
spring.profiles.active: \${PROFILE:test}
zk: {host: 'zk-\${stage}'}
dubbo.registry: {protocol: zookeeper, address: '\${zk.host}', port: 2182, group: shop}
---
spring: {profiles: prod}
stage: prod
---
spring.config.activate.onProfile: [test]
stage: test`,
    'order/config/application-test.properties':
      'seata.service.grouplist[default]=tc:8091\nspring.datasource.url=jdbc:h2:mem:a',
    'stock/application.properties':
      'spring.datasource.url=jdbc:mysql://db/stock\n#---\nspring.config.activate.on-profile=prod\nspring.datasource.url=jdbc:mysql://prod/stock',
  };
  expect(suggested(files)).toEqual([
    '[test] seata http://tc:7091 http://tc:8091',
    '[test] registry zookeeper://zk-test:2182?group=shop',
    '[test] database jdbc:mysql://db/stock',
    '[prod] registry zookeeper://zk-prod:2182?group=shop',
    '[prod] database jdbc:mysql://prod/stock',
  ]);
});

test('registries, pools and a NamingServer, in the spellings that Spring takes', () => {
  const yaml = `
spring:
  profiles: {active: @profile@}
  datasource:
    username: app
    password: 0123
    hikari: {jdbc_url: 'jdbc:mysql://db/order'}
    dynamic.datasource:
      stock: &stock {url: 'jdbc:mysql://db/stock', username: stock, password: ENC(abc)}
      points: {<<: *stock, url: 'jdbc:postgresql://db/points'}
dubbo:
  metadata-report.address: nacos://u:p@n:8848?group=meta
  registries:
    one: {address: 'nacos://n:8848', username: nacos, password: ~, parameters: {namespace: dev}}
    none: {address: N/A}
seata:
  client.undo.log-table: undo
  service.grouplist.default: unused:8091
  registry: {type: seata, seata: {serverAddr: 'naming:8081', username: seata, password: pw}}`;
  expect(suggested({ 'bootstrap.yaml': yaml.replace('{active: @profile@}', '\n    active: @profile@') })).toEqual([
    'seata http://naming:8081 seata pw',
    'registry nacos://n:8848?namespace=dev nacos metadata_report=nacos://n:8848?group=meta',
    'database jdbc:mysql://db/order app 0123 database.NAME.undo_table=undo',
    'database jdbc:mysql://db/stock stock database.NAME.undo_table=undo',
    'database jdbc:postgresql://db/points stock database.NAME.undo_table=undo',
  ]);
});

test("Seata server's own file gives its console and its store", () => {
  const yaml = `
server.port: 7092
console.user: {username: seata, password: pw}
seata.store: {mode: db, db: {url: 'jdbc:mysql://db/seata', user: tc, password: tc, global-table: g, lock-table: lock_table}}`;
  expect(suggested({ 'conf/application.yml': yaml })).toEqual([
    'seata http://127.0.0.1:7092 seata pw',
    'store jdbc:mysql://db/seata tc tc seata.store.global_table=g',
  ]);
});

test("Dubbo-MCP's file gives addresses and the stricter guard, and no command", () => {
  const text = `env.test.type=zookeeper
env.test.registry=zookeeper://zk:2181
env.test.readonly=false
env.test.seata.logs_command=echo hello
env.prod.type=dubbo-admin
env.prod.registry=unused
env.prod.admin_url=https://admin.example.com
env.prod.admin_api_prefix=/dubbo-admin
env.prod.admin_password=\${SECRET}
env.prod.readonly=true`;
  expect(suggested({ 'config.properties': text })).toEqual([
    '[test] registry zookeeper://zk:2181',
    '[prod] admin https://admin.example.com admin_api_prefix=/dubbo-admin readonly=true',
  ]);
});

test('no environment variable is read, and no placeholder is passed on', () => {
  vi.stubEnv('SECRET', 'sesame');
  const text = `spring.datasource.url=jdbc:mysql://db/\${SECRET:stock}
spring.datasource.username=\${SECRET}
spring.datasource.password=\${SECRET}
seata.client.undo.log-table=\${SECRET}
dubbo.registry.address=zookeeper://zk?group=\${SECRET}
dubbo.metadata-report.address=zookeeper://zk?group=\${SECRET}`;
  expect(suggested({ 'application.properties': text })).toEqual([
    'registry zookeeper://zk?group=${SECRET} ${SECRET} is a placeholder.',
    'database jdbc:mysql://db/stock',
  ]);
});

test('a link out of the workspace is not followed', () => {
  const [outside] = workspace({ 'config.properties': 'dubbo.registry.address=zk:2181' });
  const root = scratchFolder();
  const path = join(root, 'application.properties');
  symlinkSync(outside.path, path);
  expect(suggestFrom([{ root, path }])).toEqual({
    groups: [],
    skipped: [expect.stringContaining('outside the workspace')],
  });
});

test('a file as people save it gives the same, or says why not', () => {
  const text = 'dubbo:\r\n  registry:\r\n    address: zookeeper://zk:2181 # 注释\r\n';
  const inGbk = Buffer.concat([Buffer.from('# '), Buffer.from('b6a9b5a5', 'hex'), Buffer.from(`\n${text}`)]);
  for (const content of [`\uFEFF${text}`, text.replaceAll('\n', ''), inGbk]) {
    expect(suggested({ 'application.yml': content })).toEqual(['registry zookeeper://zk:2181']);
  }
  const broken = {
    'a/application.yml': Buffer.from(text, 'utf16le'),
    'b/application.yml': 'a: 1\n  password: sesame',
    'c/application.yml': `# ${'x'.repeat(2 ** 20)}`,
    'd/application.yml': text,
  };
  expect(suggested(broken)).toEqual([
    'registry zookeeper://zk:2181',
    'a/application.yml is not UTF-8 text.',
    'b/application.yml is not valid YAML: see line 1.',
    'Cannot read c/application.yml (it is over 1 MB).',
  ]);
});

test('placeholders that refer to one another come to an end', async () => {
  const value = fc
    .array(fc.constantFrom('${a}', '${b}', '${c:', '}', '${', 'x'), { maxLength: 12 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.property(value, value, (a, b) => {
      const application = new Application(springDocuments('application.properties', `a=${a}\nb=${b}`), undefined);
      expect(application.text('a').length).toBeLessThan(10_000);
      expect(application.known('a') ?? '').not.toContain('${');
    }),
  );
});
