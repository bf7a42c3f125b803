import { globSync, readFileSync } from 'node:fs';
import { parseSync, Visitor } from 'oxc-parser';
import { expect, test } from 'vitest';

const read = (path: string): Record<string, string> => JSON.parse(readFileSync(path, 'utf8'));

/** The key of t`Hello ${name}` is "Hello {0}". */
function messagesInSource(): string[] {
  const found = new Set<string>();
  const visitor = new Visitor({
    TaggedTemplateExpression({ tag, quasi }) {
      if (tag.type !== 'Identifier' || tag.name !== 't') return;
      found.add(quasi.quasis.map(({ value }, index) => (index > 0 ? `{${index - 1}}` : '') + value.cooked).join(''));
    },
  });
  for (const file of globSync('src/**/*.ts')) visitor.visit(parseSync(file, readFileSync(file, 'utf8')).program);
  return [...found].toSorted();
}

test('every message has a Chinese translation, and none is left over', () => {
  expect(Object.keys(read('l10n/bundle.l10n.zh-cn.json')).toSorted()).toEqual(messagesInSource());
});

test('a translation has the placeholders of its message', () => {
  const placeholders = (text: string) => String(text.match(/\{\d\}/g)?.toSorted());
  const entries = Object.entries(read('l10n/bundle.l10n.zh-cn.json'));
  expect(entries.filter(([message, translation]) => placeholders(message) !== placeholders(translation))).toEqual([]);
});

test("the manifest's strings exist in both languages", () => {
  const used = [...readFileSync('package.json', 'utf8').matchAll(/"%([^%"]+)%"/g)].map(([, key]) => key).toSorted();
  for (const file of ['package.nls.json', 'package.nls.zh-cn.json'])
    expect(Object.keys(read(file)).toSorted()).toEqual(used);
});
