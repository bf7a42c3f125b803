import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

export const NOTICES = 'dist/THIRD-PARTY-NOTICES.txt';

export const notice = (title: string, text: string) => `\n${'='.repeat(80)}\n${title}\n\n${text.trim()}\n`;

/** The distinct copyright comments at the top of these source files. */
function headers(files: string[]): string {
  const comments = files.flatMap((file) => /^\/\/ Copyright.*\n(?:\/\/.*\n)*/.exec(readFileSync(file, 'utf8')) ?? []);
  return [...new Set(comments)].join('\n');
}

function noticeOf(folder: string, bundled: string[]): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const read = (pattern: RegExp) =>
    readdirSync(folder)
      .filter((file) => pattern.test(file))
      .map((file) => readFileSync(join(folder, file), 'utf8'))
      .join('\n');
  const text =
    read(/^(licen[cs]e|copying|notice)/i) ||
    /^#+ licen[cs]e\s([^]*copyright[^]*)/im.exec(read(/^readme/i))?.[1] ||
    headers(bundled) ||
    `By ${author?.name ?? author ?? 'its authors'}. The package names its licence, and holds no text of it.`;
  return notice(`${name} ${version}${license ? ` (${license})` : ''}`, text);
}

/** The licence of each npm package that went into these builds. */
export function notices(builds: { metafile: Metafile }[]): string {
  const files = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = Map.groupBy(files.toSorted(), (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0]);
  const parts = [...packages].map(([folder, bundled]) => (folder ? noticeOf(folder, bundled) : ''));
  return `TxLens is built with the software below.\n${parts.join('')}`;
}
