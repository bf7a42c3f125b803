import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { causes } from '../../src/core/diagnosis/rules/finding.ts';
import { pages, shellLines } from '../support/manual.ts';

const prose = (text: string) => text.replace(/^ *```.*?^ *```/gms, '');

/** As GitHub makes them. */
const anchorsOf = (path: string) =>
  [...prose(readFileSync(path, 'utf8')).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

const links = pages.flatMap(({ path, text }) =>
  [...prose(text).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, file, anchor]) => ({
    from: path,
    to: file ? join(dirname(path), file) : path,
    anchor,
  })),
);

test('each link leads to a file and a heading', () => {
  expect(links.filter(({ to, anchor }) => !existsSync(to) || (anchor && !anchorsOf(to).includes(anchor)))).toEqual([]);
});

test.for(['README.md', 'README.zh-CN.md'])('%s leads to every page', (readme) => {
  const linked = new Set(links.filter(({ from }) => from === readme).map(({ to }) => to));
  expect(globSync('docs/*.md').filter((page) => !linked.has(page))).toEqual([]);
});

test('each cause has a page with its remedy', () => {
  const withRemedy = pages.filter(
    ({ path, text }) => path.startsWith('docs/causes/') && text.includes('\n## Remedy\n'),
  );
  expect(withRemedy.map(({ path }) => path)).toEqual(causes.map((cause) => `docs/causes/${cause}.md`).toSorted());
});

test('each npm script that the manual names exists', () => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  const named = shellLines.flatMap(({ line }) => [...line.matchAll(/npm run ([\w:-]+)/g)].map(([, name]) => name));
  expect(named).toContain('demo');
  expect(named.filter((name) => !scripts[name])).toEqual([]);
});
