// Approval pages without a browser, for tests that are about what comes before and after the click.
import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { scratchFolder } from './core.ts';

/** A program for BROWSER that keeps the links that it is given. */
export function linkCatcher() {
  const folder = scratchFolder();
  const BROWSER = join(folder, 'browser.sh');
  const script = `#!/bin/sh\ncd '${folder}' && printf %s "$1" > $$.new && mv $$.new $$.link\n`;
  writeFileSync(BROWSER, script, { mode: 0o755 });

  function takeLink(): string | undefined {
    const [file] = globSync(join(folder, '*.link'));
    if (!file) return undefined;
    const link = readFileSync(file, 'utf8');
    rmSync(file);
    return link;
  }
  return { BROWSER, takeLink, nextLink: () => vi.waitUntil(takeLink, { timeout: 100_000, interval: 10 }) };
}

/** `approve` sends what the page's own script would. */
export async function openPage(link: string) {
  const html = await (await fetch(link)).text();
  const { origin } = new URL(link);
  const [, path] = /data-answer-path="([^"]+)"/.exec(html)!;
  return { html, approve: () => fetch(`${origin}${path}/approve`, { method: 'POST', headers: { origin } }) };
}

/** Approves every page until `owner` ends. `pages` has the text of each. */
export function willingPerson(owner: AsyncDisposableStack) {
  const { BROWSER, takeLink } = linkCatcher();
  const pages: string[] = [];
  async function look(): Promise<void> {
    const link = takeLink();
    if (!link) return;
    const { html, approve } = await openPage(link);
    pages.push(html);
    await approve();
  }
  // The command may end before it has answered.
  owner.use(setInterval(() => void look().catch(() => {}), 15));
  return { BROWSER, pages };
}
