import type { Readable } from 'node:stream';

/** How long calls in flight may still answer after stdin closes, as when a script pipes its requests in. */
export const DRAIN_MS = 2000;

/** Gives each line that is not blank. One that is over the limit is not kept, and is given at once as undefined. */
export function readLines(input: Readable, limit: number, onLine: (line: string | undefined) => void): void {
  let held = '';
  function endLine(): void {
    const line = held;
    held = '';
    if (line.length <= limit && line.trim()) onLine(line);
  }
  input.setEncoding('utf8').on('data', (chunk: string) => {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) endLine();
      if (held.length <= limit && (held += piece).length > limit) onLine(undefined);
    }
  });
  input.on('end', endLine);
}

export const toLine = (message: unknown) => `${JSON.stringify(message)}\n`;
