import { serveLines } from '../mcp/stdio.ts';
import { exitOnceWritten } from './exit.ts';
import { hostWith } from './program.ts';
import { onStop } from './stop.ts';

export async function serveStdio(configFile: string | undefined): Promise<void> {
  const server = await serveLines(hostWith(configFile), process.stdin, process.stdout, () => exitOnceWritten(0));
  onStop(() => server.close());
}
