import { lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/core.ts';
import { LiveConfiguration } from '../config/live-configuration.ts';
import type { Draft } from './draft.ts';
import { planEdit, saveEdit, soundConfiguration } from './file-edit.ts';

function fileWith(bytes: string): string {
  const file = join(scratchFolder(), 'config.properties');
  writeFileSync(file, bytes, 'latin1');
  return file;
}

const plan = (file: string, ...drafts: Draft[]) =>
  planEdit(soundConfiguration(file), { name: 'test', drafts, logs: [], readonly: false });

const edited = (bytes: string, ...drafts: Draft[]) => plan(fileWith(bytes), ...drafts).content.toString('latin1');

const seata: Draft = { kind: 'seata', address: 'http://tc:7091' };

test('other lines keep their bytes, and new ones join their environment', () => {
  const [head, tail] = [
    '\xEF\xBB\xBF# \xB6\xA9 C:\\\r\nenv.test.registry = zk1:2181,\\\r\n  zk2:2181\r\n',
    '\r\nenv.b.registry=zk\r\n',
  ];
  expect(edited(head + tail, seata)).toBe(`${head}env.test.seata.url=http://tc:7091\r\n${tail}`);
  expect(edited(head + tail, { kind: 'registry', address: 'nacos://n:8848' })).toBe(
    `\xEF\xBB\xBF# \xB6\xA9 C:\\\r\nenv.test.registry=nacos://n:8848\r\n${tail}`,
  );
});

test('a sole environment stays the active one', () => {
  expect(edited('env.prod.registry=zk', seata)).toBe(
    'env.prod.registry=zk\n\nactive.env=prod\nenv.test.seata.url=http://tc:7091\n',
  );
});

test("a new address takes the old one's logins and permissions away, and no guard", () => {
  const lines = ['url=jdbc:mysql://old/seata', 'username=u', 'password=p', 'password=p', 'repair=true'];
  const store: Draft = { kind: 'store', address: 'jdbc:mysql://new/seata' };
  const text = `${lines.map((line) => `env.test.seata.store.${line}\n`).join('')}env.test.readonly=true\n`;
  expect(edited(text, store)).toBe('env.test.seata.store.url=jdbc:mysql://new/seata\nenv.test.readonly=true\n');
  expect(edited(text.replace('repair=true', 'repair=false'), store)).toContain('repair=false');
  expect(edited('env.test.seata.password=stray\n', seata)).toBe('env.test.seata.url=http://tc:7091\n');
});

test('the same address keeps what was said of it', () => {
  const text = 'env.test.seata.url=tc:7091/\nenv.test.seata.username=u\nenv.test.seata.password=${NOT_SET_HERE}\n';
  expect(edited(text, seata)).toBe(text);
  expect(edited(text, { ...seata, username: 'other' })).toBe(
    'env.test.seata.url=http://tc:7091\nenv.test.seata.username=other\n',
  );
});

test('a link stays a link', async () => {
  const [real, link] = [fileWith(''), join(scratchFolder(), 'link.properties')];
  symlinkSync(real, link);
  await saveEdit(plan(link, seata));
  expect([lstatSync(link).isSymbolicLink(), readFileSync(real, 'utf8')]).toEqual([true, expect.stringContaining('tc')]);
});

test('any password is read back exactly', async () => {
  const unit = fc.constantFrom(...'a \\"\'#=:\t\n$}密\u3000\u2028'.split(''), '${', '${HOME}', 'u0024{', '\\u0020');
  const property = fc.asyncProperty(fc.string({ unit, minLength: 1 }), async (password) => {
    const file = fileWith('');
    writeFileSync(file, plan(file, { ...seata, username: 'u', password }).content);
    expect(new LiveConfiguration(file).current().environment('test').seata?.password).toBe(password);
  });
  await fc.assert(property, { numRuns: 500 });
});
