import { t } from '@vscode/l10n';
import { oneLine } from '../../core/text/data.ts';

const DELAY_MS = 500;
const REDRAW_MS = 125;
const CLEAR = '\r\x1b[K';

/** With wrapping off, a narrow window cannot leave half of the line behind. */
const inPlace = (text: string) => `${CLEAR}\x1b[?7l${text}\x1b[?7h\r`;

/** One line on a terminal's stderr while work takes long. Disposing of it clears the line. */
export function showProgress() {
  const { stderr, env } = process;
  const began = Date.now();
  let message = t`Working…`;
  let frames = 0;
  function draw(): void {
    const elapsed = Date.now() - began;
    if (elapsed < DELAY_MS) return;
    stderr.write(inPlace(`${'|/-\\'[frames++ % 4]} ${oneLine(message)} ${Math.floor(elapsed / 1000)}s`));
  }
  const timer = stderr.isTTY && env.TERM !== 'dumb' ? setInterval(draw, REDRAW_MS) : undefined;
  return {
    say: (text: string) => void (message = text),
    [Symbol.dispose]() {
      clearInterval(timer);
      if (frames > 0) stderr.write(CLEAR);
    },
  };
}
