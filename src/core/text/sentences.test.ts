import { expect, test } from 'vitest';
import { sentences } from './sentences.ts';

test.for([
  [['No answer.', 'Set it.'], 'No answer. Set it.'],
  [['没有响应。', '请设置 seata.url。', 'Seata 2.4'], '没有响应。请设置 seata.url。Seata 2.4'],
  [['请运行 txlens init', '然后重试。'], '请运行 txlens init 然后重试。'],
  [['', 'One.', false, undefined, 'Two.', ''], 'One. Two.'],
  [['服务器说：失败。 请重试。', 'Next.'], '服务器说：失败。 请重试。Next.'],
  [[], ''],
] as const)('%j', ([parts, joined]) => expect(sentences(...parts)).toBe(joined));
