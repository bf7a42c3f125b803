import { homedir } from 'node:os';
import { join } from 'node:path';

/** The folder for what TxLens reads and stores. */
export const homeFolder = () => process.env.TXLENS_HOME || join(homedir(), '.txlens');

export const fromHome = (path: string) => path.replace(/^~(?=[/\\]|$)/, homedir);
