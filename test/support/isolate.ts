// No test may read the configuration of whoever runs it, write to their audit log or open their browser.
import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll } from 'vitest';

process.env.XDG_CACHE_HOME ??= join(homedir(), '.cache');
const home = mkdtempSync(join(tmpdir(), 'txlens-home-'));
Object.assign(process.env, { HOME: home, USERPROFILE: home, TXLENS_HOME: join(home, '.txlens') });
Object.assign(process.env, { BROWSER: 'false', LC_ALL: 'C.UTF-8' });
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: 20270105 });
