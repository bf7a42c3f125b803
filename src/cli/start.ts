#!/usr/bin/env node
// Most of start-up is compiling modules, so the cache must be on before any of them loads. It lives in the user's
// home, not in a temporary folder that others on a jump host can write to.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { homeFolder } from '../core/config/home.ts';

enableCompileCache(join(homeFolder(), 'cache'));
await import('./main.ts');
