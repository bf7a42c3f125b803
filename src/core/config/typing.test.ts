// config.properties as a Chinese keyboard, Windows and a hurried hand leave it.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/core.ts';
import { Problem, toProblem } from '../problem.ts';
import { Configuration } from './configuration.ts';
import { LiveConfiguration } from './live-configuration.ts';
import { parseProperties } from './properties.ts';

const prod = (lines: string) =>
  new Configuration([parseProperties('file', `env.prod.database.a.url=jdbc:mysql://db/a\n${lines}`)], '').environment(
    'prod',
  );

function failure(lines: string): string {
  try {
    return `no failure: ${JSON.stringify(prod(lines))}`;
  } catch (error) {
    return `${toProblem(error).message} ${toProblem(error).next}`;
  }
}

test.for([
  ['readonly＝true', 'readonly=true'],
  ['readonly：\u3000true\u00A0', 'readonly=true'],
  ['readonly\u00A0=\u00A0true # 生产环境 \uFFFD', 'readonly=true'],
  ['readonly=true\u3000＃只读\n\u3000# 注释\n＃注释\n\uFEFF', 'readonly=true'],
  ['mask_fields ＝ salary、住址；ｎｏｔｅ # private', 'mask_fields=salary,住址,note'],
  ['write_methods=a.S#getToken; getCode', 'write_methods=a.S.getToken,getCode'],
  ['seata.url＝http：//a：7091，b：7091', 'seata.url=http://a:7091,http://b:7091'],
  ['seata.url=https://gw/seata/index.html#/globallock/list?pk=1,2', 'seata.url=https://gw/seata'],
  ['admin_url=https://gw/ops/admin/resources/services/list?a=b', 'admin_url=https://gw/ops/admin'],
  ['registry=zookeeper：//a：2182', 'registry=zookeeper://a:2182'],
  ['registry=a:8848', 'registry=nacos://a:8848'],
  ['registry=[::1]:20880', 'registry=dubbo://[0:0:0:0:0:0:0:1]'],
  [
    'registry=http://a:8848/nacos/index.html#/serviceManagement?dataId=&group=&namespace=dev',
    'registry=nacos://a?namespace=dev',
  ],
  ['registry=https://gw/infra/nacos/#/login', 'registry=nacos+https://gw/infra/nacos'],
  [
    'seata.store.url=jdbc:mysql://db：3307/s?a=b&amp;sslMode=VERIFY_CA',
    'seata.store.url=jdbc:mysql://db:3307/s?sslMode=VERIFY_CA',
  ],
])('%s is read as %s', ([typed, clean]) => {
  expect(prod(`env.prod.${typed}`)).toEqual(prod(`env.prod.${clean}`));
});

test.for<[string, string[]?]>([
  [String.raw`C:\logs\new\*.log`],
  [String.raw`D:\users\tc.log`],
  [String.raw`\\server\users\tc.log`],
  ['C:\\logs\\'],
  [String.raw`"C:\Program Files\seata"`, [String.raw`C:\Program Files\seata`]],
  [String.raw`C:\a.log, \\server\b`, [String.raw`C:\a.log`, String.raw`\\server\b`]],
  [String.raw`C\:\\logs\\new`, [String.raw`C:\logs\new`]],
  [String.raw`\\\\server\\logs`, [String.raw`\\server\logs`]],
  ['/a.log,\\\n  /b.log', ['/a.log', '/b.log']],
])('the path %s', ([typed, paths = [typed]]) => {
  expect(prod(`env.prod.seata.logs=${typed}\n`).logs[0]?.from).toEqual({ paths });
});

test('a password and a command keep their signs', () => {
  const { databases, logs } = prod(
    'env.prod.database.a.password=a#b \\#：1，＝\\\\\nenv.prod.seata.logs_command=logs -l env.example.com=a " #"',
  );
  expect(databases[0]?.password).toBe('a#b #：1，＝\\');
  expect(logs[0]?.from).toEqual({ command: 'logs -l env.example.com=a " #"' });
});

test.for([
  ['env.prdo.readonly=true', 'readonly at file:2 is set for prdo, which has no address'],
  ['env.production.mask_fields=salary', 'is set for production'],
  ['env.Prod.timeout=9\nenv.Prod.readonly=true', 'readonly at file:3 is set for Prod'],
  ['env.test.seata.logs=C:\\logs\\\nenv.prod.readonly=true', 'file:2 ends in a backslash'],
  ['env.prod.seata.logs_command=cat a \\\r\n  env.prod.readonly = true', 'file:2 ends in a backslash'],
  ['env.prod.database.a.password=hunter2env.prod.readonly=true', 'file:2 has two settings on one line'],
  ['env.prod.database.a.password=hunter2\\', 'file:2 has a single backslash'],
  ['env.prod.database.a.password=hunter2\\user', 'file:2 has a single backslash'],
  ['env.prod.database.a.password=hunter2 # old', 'file:2 has a # after a space'],
  ['env.prod.mask_fields=salary address', 'mask_fields at file:2 is not valid'],
  ['security.readonly.regex=^(get|query|).*$', 'no empty choice'],
  ['security.readonly.regex=get)|(.', 'at file:2 is not valid'],
  ['env.prod.seata.url=http//tc', 'seata.url at file:2 is not valid'],
  ['env.prod.seata.url=a;b', 'seata.url at file:2 is not valid'],
  ['env.prod.registry=zookeeper://10。0。0。1', 'registry at file:2 is not valid'],
  ['env.prod.proxy=http://me:hunter2#@proxy', 'percent-encoded'],
  ['env.prod.ca_file=ca.pem', 'whole path'],
])('%j is an error', ([lines, message]) => {
  expect(failure(lines)).toContain(message);
  expect(failure(lines)).not.toContain('hunter2');
});

test('an environment whose address is misspelt, empty or commented out stops no other', () => {
  for (const rest of [
    'env.staging.admin_urll=a',
    'env.staging.admin_url=',
    'env.staging.type=dubbo-admin\n#env.staging.admin_url=a',
  ]) {
    expect(prod(`${rest}\nenv.staging.readonly=true`).name).toBe('prod');
  }
});

test('a file that Notepad named config.properties.txt is pointed out, until it is renamed', () => {
  const file = join(scratchFolder(), 'config.properties');
  writeFileSync(`${file}.txt`, 'env.prod.registry=zk');
  const live = new LiveConfiguration(file);
  expect(() => live.current().check()).toThrow(
    expect.objectContaining({ next: expect.stringContaining('Take the .txt off') }),
  );
  renameSync(`${file}.txt`, file);
  expect(live.current().active).toBe('prod');
});

test("no slip of one character in a guard's line loosens it silently", async () => {
  // A second source is as loose as can be, so a guard that is lost shows.
  const loose = parseProperties(
    'loose',
    [
      'seata.store.url=jdbc:mysql://db/s',
      'seata.store.repair=true',
      'database.a.url=jdbc:mysql://db/a',
      'database.a.sql=true',
      'readonly=false',
      'data_masking=false',
    ]
      .map((line) => `env.prod.${line}`)
      .join('\n'),
  );
  const built = (line: string) =>
    new Configuration(
      [parseProperties('file', `env.prod.seata.logs=/a\n${line}\nenv.prod.timeout=9`), loose],
      '',
    ).environment('prod');
  // A slip in a name that the user chose, such as a field's, is another name. Those stand after the bar.
  const guards = [
    'readonly=true|',
    'data_masking=true|',
    'database.a.sql=false|',
    'seata.store.repair=false|',
    'mask_fields|=a',
    'write_methods|=getA',
    'read_methods|=a',
  ]
    .map((guard) => `env.prod.${guard}`)
    .concat('security.readonly.regex|=get');
  const slip = fc.record({
    guard: fc.constantFrom(...guards),
    place: fc.nat(1000),
    removed: fc.nat(1),
    typed: fc.constantFrom('', 'swap', ...'aeEsu1._-=:#! \t\n\\"$＝：。，＃\u3000\u00A0\u200B'.split('')),
  });
  const property = fc.property(slip, ({ guard, place, removed, typed }) => {
    const [head = '', tail] = guard.split('|');
    const at = place % (tail ? head.length : head.length + 1);
    const [put, taken] = typed === 'swap' ? [head.charAt(at + 1) + head.charAt(at), 2] : [typed, removed];
    const line = head.slice(0, at) + put + head.slice(at + taken) + tail;
    // That is how a line is turned off on purpose.
    if (/^[#!＃]/.test(line)) return;
    let read;
    try {
      read = built(line);
    } catch (error) {
      if (error instanceof Problem) return;
      throw error;
    }
    expect(read).toEqual(built(head + tail));
  });
  await fc.assert(property, { numRuns: 10_000 });
});
