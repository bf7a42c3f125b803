import { serveLines } from '../mcp/stdio.ts';
import { exitOnceWritten } from './exit.ts';
import { hostWith } from './program.ts';

export const serveStdio = (configFile: string | undefined) =>
  serveLines(hostWith(configFile), process.stdin, process.stdout, () => exitOnceWritten(0));
