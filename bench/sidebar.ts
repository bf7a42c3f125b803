import { openWindow } from '../test/editor/window.ts';
import { timed, type Figure } from './measure.ts';
import type { Setting } from './setting.ts';

/** From a change of environment to the new rows on screen, beside one whose failure needs no request. */
export async function* sidebar({ environment, fillStore }: Setting): AsyncGenerator<Figure> {
  await using owner = new AsyncDisposableStack();
  const editor = await openWindow(owner);
  await editor.setSetting('txlens.environments', { lab: environment, none: { misspelt: true } });
  await editor.page.getByRole('tab', { name: 'TxLens' }).click();

  const switchTo = (name: string, shows: string) =>
    timed(async () => {
      const found = `[...document.querySelectorAll('[aria-label=Transactions] [role=treeitem]')].some((row) => row.ariaLabel.includes('${shows}'))`;
      await Promise.all([editor.setSetting('txlens.activeEnvironment', name), editor.page.waitForFunction(found)]);
    });

  for (const stored of [20, 10_000]) {
    fillStore(stored);
    const samples = { ours: [] as number[], baseline: [] as number[] };
    for (let run = 0; run < 9; run++) {
      samples.baseline.push(await switchTo('none', 'Edit Environments'));
      samples.ours.push(await switchTo('lab', 'RollbackFailed'));
    }
    yield {
      measure: `Sidebar: switch to first rows, ${stored} stored`,
      ...samples,
      beside: 'a switch with no request',
      unit: 'ms',
    };
  }
  fillStore(20);
}
