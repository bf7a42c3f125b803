import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/core.ts';
import { toProblem } from '../problem.ts';
import { Configuration } from './configuration.ts';
import { fromEditorSettings } from './editor-settings.ts';
import { LiveConfiguration } from './live-configuration.ts';
import { parseProperties } from './properties.ts';

const of = (...files: string[]) =>
  new Configuration(
    files.map((text, index) => parseProperties(`file${index}`, text)),
    'file0',
  );

function failure(configuration: Configuration, name = 'test'): string {
  try {
    return `no failure: ${JSON.stringify(configuration.environment(name))}`;
  } catch (error) {
    const { kind, message, next } = toProblem(error);
    return `${kind}: ${message} ${next}`;
  }
}

function saved(content: string | Buffer) {
  const file = join(scratchFolder(), 'config.properties');
  writeFileSync(file, content);
  return new LiveConfiguration(file).current();
}

const address = 'env.test.seata.url=http://tc:7091\n';

afterEach(() => void vi.unstubAllEnvs());

test('the defaults ask before a write and mask', () => {
  expect(of(address).environment('test')).toMatchObject({ readonly: undefined, masking: true, timeout: 5000 });
});

describe('a file as people save it', () => {
  const clean = `${address}env.test.readonly=true\n`;
  const gbkComment = Buffer.concat([Buffer.from('# '), Buffer.from('b2e2cad4', 'hex'), Buffer.from(`\n${clean}`)]);
  test.for<[string, string | Buffer]>([
    ['a byte order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['a GBK comment', gbkComment],
    ['spaces and capitals', ' env.test.seata.url = http://tc:7091/ \n\u3000\nenv.test.readonly : TRUE\t'],
    ['no scheme', clean.replace('http://', '')],
    ['a link from the console', clean.replace('7091', '7091/#/transaction/list')],
    ["Java's own escapes", clean.replaceAll(':', '\\:')],
    ['values in quotes', clean.replace(/=(.*)/g, '="$1"')],
    ['a line said twice', clean + clean],
  ])('%s gives the same environment', ([, content]) => {
    expect(saved(content).environment('test')).toEqual(of(clean).environment('test'));
  });

  test('UTF-16 is named', () => {
    expect(failure(saved(Buffer.from(`\uFEFF${clean}`, 'utf16le')))).toContain('Save the file as UTF-8');
  });
});

test.for([
  ['env.test.readonly=ture', 'readonly at file0:2 is not valid. Set it to true or false.'],
  ['env.test.read_only=true', 'Unknown key read_only at file0:2. Did you mean readonly?'],
  ['evn.test.readonly=true', 'Unknown key evn.test.readonly at file0:2.'],
  ['security.readonly.regx=^get', 'Did you mean security.readonly.regex?'],
  ['security.readonly.regex=(', 'Set it to a regular expression'],
  ['security.readonly.regex=^get\\w+', 'file0:2 has a single backslash'],
  ['env.test.readonly', 'file0:2 is not a setting. Write it as key=value'],
  ['env.test.readonly=true\nenv.test.readonly=false', 'is set at both file0:2 and file0:3'],
  ['env.test.seata.password="secret"', 'Java keeps as part of the password'],
  ['env.test.timeout=5s', 'a number of milliseconds'],
  ['env.test.timezone=Beijing', 'a time zone such as Asia/Shanghai'],
  ['env.test.registry=zookeeper://a:port', 'an address such as zookeeper://'],
  ['env.test.seata.password=${TXLENS_UNSET}', 'uses the variable TXLENS_UNSET, which is not set'],
])('%s is an error', ([line, message]) => {
  expect(failure(of(address + line))).toContain(message);
});

test('an error never quotes a value or a stray line', () => {
  for (const text of [
    'env.test.seata.url=http://me:hunter2@tc',
    `${address}env.test.seata.password=hunter2\\x`,
    `${address}hunter2`,
  ]) {
    expect(failure(of(text))).toMatch(/^config: (?!.*hunter2)/);
  }
});

test('variables are filled in', () => {
  vi.stubEnv('TC_PASSWORD', 'p$&ss');
  const { seata } = of(
    `${address}env.test.seata.password=\${TC_PASSWORD}\nenv.test.seata.username=\${TC_USER:seata}`,
  ).environment('test');
  expect(seata).toMatchObject({ username: 'seata', password: 'p$&ss' });
});

test('one broken environment leaves the others working', () => {
  const configuration = of(`${address}env.prod.seata.url=ftp://x`);
  expect(failure(configuration, 'prod')).toContain('seata.url at file0:2 is not valid');
  expect(configuration.environment('test').seata?.urls).toEqual(['http://tc:7091']);
});

test('of several environments, none is active by guess', () => {
  expect(of(address).active).toBe('test');
  const several = of(`env.prod.registry=zk\n${address}`);
  expect(() => several.environment(several.active)).toThrow('none is active');
});

test('active.env is read like any other value: two of them are an error, and a variable is filled in', () => {
  const both = `${address}env.prod.registry=zk\n`;
  const twice = of(`active.env=test\n${both}active.env=prod`);
  expect(twice.active).toBeUndefined();
  expect(() => twice.environment(twice.active)).toThrow('active.env is set at both file0:1 and file0:4');

  const variable = `${both}active.env=\${TXLENS_TARGET}`;
  expect(() => of(variable).check()).toThrow('uses the variable TXLENS_TARGET, which is not set');
  vi.stubEnv('TXLENS_TARGET', 'prod');
  expect(of(variable).active).toBe('prod');
});

describe('sources', () => {
  test('merge key by key, and the stricter guard wins from either side', () => {
    const loose = `${address}env.test.readonly=false\nenv.test.data_masking=false\nenv.test.timeout=1\nsecurity.readonly.regex=.*`;
    const strict =
      'env.test.registry=zk\nenv.test.readonly=true\nenv.test.data_masking=true\nenv.test.timeout=2\nsecurity.readonly.regex=get';
    const both = {
      readonly: true,
      masking: true,
      seata: { urls: ['http://tc:7091'] },
      dubbo: { registry: { root: '/dubbo' } },
    };
    expect(of(loose, strict).environment('test')).toMatchObject({
      ...both,
      timeout: 1,
      methods: { patterns: { length: 2 } },
    });
    expect(of(strict, loose).environment('test')).toMatchObject({ ...both, timeout: 2 });
  });

  test("never send one's login to another's address", () => {
    const withLogin = 'env.test.seata.url=real\nenv.test.seata.password=secret';
    expect(of(address, withLogin).environment('test').seata).toEqual({ urls: ['http://tc:7091'], stores: [] });
    expect(failure(of('env.test.seata.password=secret', address))).toContain('has no seata.url beside it');
  });

  test("the editor's settings may be dotted or nested", () => {
    const expected = of('env.test.seata.url=a,b\nenv.test.readonly=true\nenv.test.timeout=900').environment('test');
    for (const seata of [{ 'seata.url': 'a, b' }, { seata: { url: ['a', 'b'] } }]) {
      const source = fromEditorSettings({
        environments: { test: { ...seata, readonly: true, timeout: 900 } },
        active: undefined,
      });
      expect(new Configuration([source], '').environment('test')).toEqual(expected);
    }
    expect(
      failure(new Configuration([fromEditorSettings({ environments: [{ name: 'test' }], active: '' })], '')),
    ).toContain('must map each name');
  });
});

describe('databases and logs', () => {
  const stock = 'env.test.database.stock.url=jdbc:mysql://db1/stock\n';

  test('a misspelt key is matched within its own family, under its own name', () => {
    expect(failure(of(`${stock}env.test.database.stock.passwd=x`))).toContain('Did you mean database.stock.password?');
    expect(failure(of('env.test.seata.cluster.east.store.uri=x'))).toContain('mean seata.cluster.east.store.url?');
  });

  test("a login never goes to another source's database, and sql=false wins", () => {
    expect(failure(of('env.test.database.stock.password=x', stock))).toContain('has no database.stock.url beside it');
    const both = of(`${stock}env.test.database.stock.sql=true`, 'env.test.database.stock.sql=FALSE');
    expect([both.offers('databases'), both.offers('sql')]).toEqual([true, false]);
    expect(both.environment('test').databases).toMatchObject([{ allowsSql: false }]);
  });

  test('each cluster has its own store', () => {
    const keys = 'env.test.seata.cluster.east.store';
    const { seata } = of(`${keys}.url=jdbc:mysql://db1/seata\n${keys}.lock_table=locks`).environment('test');
    expect(seata?.stores).toMatchObject([{ cluster: 'east', tables: { global: 'global_table', lock: 'locks' } }]);
  });
});
