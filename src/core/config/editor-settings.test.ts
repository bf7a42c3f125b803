import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/core.ts';
import { fromEditorSettings, type Keys } from './editor-settings.ts';
import { exportSettings } from './export.ts';
import { LiveConfiguration } from './live-configuration.ts';

const seata = { 'seata.url': 'http://tc:7091', 'seata.username': 'seata' };

const settings = (keys: Keys, password = 'sesame') =>
  fromEditorSettings({
    environments: { test: keys },
    active: undefined,
    passwords: new Map([['test', { 'seata.password': { address: 'http://tc:7091', password } }]]),
  });

const passwordIn = (live: LiveConfiguration) => live.current().environment('test').seata?.password;

describe('a stored password', () => {
  const used = (keys: Keys, password?: string) => passwordIn(LiveConfiguration.of(settings(keys, password)));

  test('is used exactly as it was typed', () => {
    expect(used({ seata: { url: 'http://tc:7091', username: 'seata' } }, ' ${HOME} ')).toBe(' ${HOME} ');
  });

  test('goes to no edited address', () => {
    for (const url of ['http://other:7091', ['http://tc:7091', 'http://other:7091']]) {
      expect(() => used({ ...seata, 'seata.url': url })).toThrow('its saved password is only for http://tc:7091');
    }
    expect(used({ 'seata.url': 'http://other:7091' })).toBeUndefined();
  });

  test('gives way to one in the settings', () => {
    expect(used({ ...seata, 'seata.password': 'written' })).toBe('written');
  });
});

describe('an export', () => {
  const newFile = () => join(scratchFolder(), 'config.properties');

  test("keeps the file's bytes, makes it private, and can be repeated", async () => {
    const file = newFile();
    const before = Buffer.concat([
      Buffer.from('# '),
      Buffer.from('b6a9b5a5', 'hex'),
      Buffer.from('\r\nenv.test.readonly=true'),
    ]);
    writeFileSync(file, before, { mode: 0o644 });
    const editor = settings({ ...seata, readonly: false, 'seata.logs_command': String.raw`"C:\bin\tail" "a"` });
    expect(await exportSettings(editor, file, true)).toEqual({ added: 4, kept: ['env.test.readonly'], variables: [] });
    expect((await exportSettings(editor, file, true)).added).toBe(0);
    expect(readFileSync(file).subarray(0, before.length)).toEqual(before);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(new LiveConfiguration(file).current().environment('test')).toMatchObject({
      readonly: true,
      seata: { password: 'sesame' },
      logs: [{ from: { command: String.raw`"C:\bin\tail" "a"` } }],
    });
  });

  test('without passwords names a variable for each', async () => {
    const file = newFile();
    const editor = settings({ ...seata, registry: 'zk', registry_password: 'sesame', admin_password: '${MINE}' });
    const { variables } = await exportSettings(editor, file, false);
    expect(variables).toEqual(['TXLENS_TEST_REGISTRY_PASSWORD', 'TXLENS_TEST_SEATA_PASSWORD']);
    expect(readFileSync(file, 'utf8')).toContain('env.test.seata.password=${TXLENS_TEST_SEATA_PASSWORD}\n');
    expect(readFileSync(file, 'utf8')).toContain('admin_password=${MINE}\n');
    expect(readFileSync(file, 'utf8')).not.toContain('sesame');
  });

  test.for(['env.test.seata.url=http://other:7091\n', 'env.test.seata.password=theirs\n'])(
    'pairs no login with a strange address: %s',
    async (line) => {
      const file = newFile();
      writeFileSync(file, line);
      expect((await exportSettings(settings(seata), file, true)).kept).toHaveLength(3);
      expect(readFileSync(file, 'utf8')).toBe(line);
    },
  );

  test('writes any password so that it is read back the same', async () => {
    const unit = fc.constantFrom(...'a \\"\'#=:\t\n${}密\u2028'.split(''));
    const property = fc.asyncProperty(fc.string({ unit, minLength: 1 }), async (password) => {
      const file = newFile();
      const { variables } = await exportSettings(settings(seata, password), file, true);
      return variables.length === 0 && passwordIn(new LiveConfiguration(file)) === password;
    });
    await fc.assert(property, { numRuns: 200, examples: [[' ${HOME} ']] });
  });
});
