import { join, resolve } from 'node:path';
import { dubboMcpFolder } from './dubbo-mcp.ts';
import { homeFolder } from './home.ts';

/** The files that are read, the highest priority first. `named` is what --config gave. */
export const configurationFiles = (named: string | undefined, home?: string): [string, ...string[]] =>
  named === undefined
    ? [join(home ?? homeFolder(), 'config.properties'), join(dubboMcpFolder(), 'config.properties')]
    : [resolve(named)];
