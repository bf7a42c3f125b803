import { expect, test } from 'vitest';
import { core } from '../../test/support/core.ts';
import { Client } from '../core/pipeline/client.ts';
import { completer } from './completion.ts';
import { MAX_CALLS, unlessBusy } from './overload.ts';

test('a completion counts among the calls under way', async () => {
  const { host } = core({ test: { readonly: true } });
  const complete = () => completer(host, new Client('test'))({ name: 'clue', value: '' }, { env: 'absent' });
  const held = Promise.withResolvers<void>();
  const calls = Array.from({ length: MAX_CALLS }, () => unlessBusy(() => held.promise));
  await expect(complete()).rejects.toThrow('500 calls are already under way');
  held.resolve();
  await Promise.all(calls);
  await expect(complete()).rejects.toThrow('absent');
});
