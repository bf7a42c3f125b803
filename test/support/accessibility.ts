import axe from 'axe-core';
import type { FrameLocator, Page } from 'playwright-core';

/** What axe finds serious or critical in a page, each with the elements at fault. */
export async function seriousFindings(page: Page | FrameLocator): Promise<string[]> {
  const root = page.locator('html');
  // A page's own policy lets in no script of ours, and does not apply to what the driver evaluates.
  const frame = await (await root.elementHandle()).ownerFrame();
  await frame!.evaluate(axe.source);
  const { violations } = await frame!.evaluate<axe.AxeResults>('axe.run(document, { iframes: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(
      ({ id, nodes }) => `${id}: ${nodes.map(({ html, failureSummary }) => `${html} ${failureSummary}`).join('\n')}`,
    );
}
