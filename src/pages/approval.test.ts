import { expect, test } from 'vitest';
import { approvalPage } from './approval.ts';

const page = (text: string) =>
  approvalPage(
    {
      env: text,
      client: text,
      title: text,
      effects: [text],
      facts: [[text, text]],
      sql: text,
      warning: text,
      checklist: [text],
      tables: [{ title: text, columns: [text], rows: [[text]] }],
    },
    { mediaFolder: 'media', language: 'en' },
  );

test("others' text stays text in every place, and invisible characters are spelt out", () => {
  const html = page('<img src=x>"\u202e');
  expect(html).not.toMatch(/<img|\u202e/);
  expect(html.split('&#60;img src=x&#62;&#34;\\u202e')).toHaveLength(14);
});

test('production stands out', () => {
  const names = ['prod', 'cn-prod2', '生产', 'product-test', 'test'];
  expect(names.filter((name) => page(name).includes('class="env production"'))).toEqual(['prod', 'cn-prod2', '生产']);
});
