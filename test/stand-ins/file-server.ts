import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { httpServer } from './listen.ts';

export type Faults = Record<string, 'missing' | 'changed' | 'cut'>;

/** Serves a folder's files. `faults` says what goes wrong with some of them. */
export const fileServer = (owner: AsyncDisposableStack, folder: string, faults: Faults = {}) =>
  httpServer(owner, ({ pathname }) => {
    const file = join(folder, basename(pathname));
    const fault = faults[basename(pathname)];
    if (fault === 'missing' || !existsSync(file)) return [404];
    if (fault === 'changed') return [200, 'Other bytes'];
    const bytes = readFileSync(file);
    const sent = fault === 'cut' ? bytes.subarray(0, bytes.length * 0.8) : bytes;
    return [200, sent, { 'content-length': String(bytes.length), connection: 'close' }];
  });
