import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, FrameLocator, Page } from 'playwright-core';
import { beforeAll, vi } from 'vitest';
import { launchChromium } from './chromium.ts';
import { fileOwner, scratchFolder, testOwner } from './core.ts';

/** Ticks the checklist as a person would, and waits until Approve wakes. */
export async function armed(page: Page | FrameLocator) {
  const approve = page.getByRole('button', { name: 'Approve' });
  await approve.waitFor();
  for (const box of await page.getByRole('checkbox').all()) await box.check();
  await approve.scrollIntoViewIfNeeded();
  await vi.waitUntil(() => approve.isEnabled(), 30_000);
  return approve;
}

/** TxLens hands its link to the program in BROWSER, and `open` takes it from there to a real browser. */
export function approvalBrowser() {
  const linkFile = join(scratchFolder(), 'link');
  const BROWSER = `${linkFile}.sh`;
  const script = `#!/bin/sh\nprintf %s "$1" > '${linkFile}.new' && mv '${linkFile}.new' '${linkFile}'\n`;
  writeFileSync(BROWSER, script, { mode: 0o755 });

  const owner = fileOwner();
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium(owner)));
  const newPage = async () => testOwner().use(await browser.newPage({ viewport: { width: 1000, height: 1000 } }));

  async function open() {
    await vi.waitUntil(() => existsSync(linkFile), { timeout: 100_000, interval: 10 });
    const link = readFileSync(linkFile, 'utf8');
    rmSync(linkFile);
    const page = await newPage();
    await page.goto(link);
    return { page, link };
  }
  return { BROWSER, open, newPage };
}
