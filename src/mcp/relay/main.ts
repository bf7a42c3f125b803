// The relay on its own, as install.ts lays it out in the home folder. An argument is the id of the client's own window.
import { dirname, join } from 'node:path';
import { config } from '@vscode/l10n';
import { relayStdio } from './relay.ts';

// Clients start servers with few variables, so the home folder is known by where this file is.
process.env.TXLENS_HOME = dirname(import.meta.dirname);
config({ fsPath: join(import.meta.dirname, 'translations.json') });
relayStdio(process.argv[2]);
