import type { Browser, FrameLocator, Page } from 'playwright-core';
import { beforeAll, vi } from 'vitest';
import { linkCatcher } from './approval-links.ts';
import { launchChromium } from './chromium.ts';
import { fileOwner, testOwner } from './core.ts';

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
  const { BROWSER, nextLink } = linkCatcher();

  const owner = fileOwner();
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium(owner)));
  const newPage = async () => testOwner().use(await browser.newPage({ viewport: { width: 1000, height: 1000 } }));

  async function open() {
    const link = await nextLink();
    const page = await newPage();
    await page.goto(link);
    return { page, link };
  }
  return { BROWSER, open, newPage };
}
