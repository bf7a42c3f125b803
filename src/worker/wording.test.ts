import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { core } from '../../test/support/core.ts';
import { toolCalls } from './tools.ts';
import { rewritten, speakWith } from './wording.ts';

const chinese = JSON.parse(readFileSync('l10n/bundle.l10n.zh-cn.json', 'utf8'));

test('each rewritten message exists', () => {
  expect(Object.keys(rewritten()).filter((message) => !(message in chinese))).toEqual([]);
});

test.for([
  [{}, 'or switch to another environment.', 'or pass another env.'],
  [chinese, '或切换到其他环境。', '或传入其他 env。'],
])('a person and an agent who ask at once each get their own next step (%#)', async ([bundle, ofPerson, ofAgent]) => {
  speakWith(bundle);
  const agent = core({ lab: { 'seata.url': '127.0.0.1:1' } });
  const caller = { signal: new AbortController().signal, notify() {} };
  const [shown, told] = await Promise.all([
    toolCalls(agent.host).execute({ tool: 'dubboListServices', input: {} }, caller),
    agent.text('dubbo_list_services'),
  ]);
  expect(shown.text).toContain(ofPerson);
  expect(told).toContain(ofAgent);
});
