import { globSync, readFileSync } from 'node:fs';

export const pages = globSync(['*.md', 'docs/**/*.md'])
  .toSorted()
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

/** Each line of the manual's shell blocks, with continued lines joined. */
export const shellLines: { path: string; line: string }[] = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/^ *```sh\n(.*?)^ *```/gms)]
    .flatMap(([, block]) => block.replaceAll('\\\n', '').split('\n'))
    .map((line) => ({ path, line: line.trim() }))
    .filter(({ line }) => line && !line.startsWith('#')),
);
