import { t } from '@vscode/l10n';
import { notUtf8 } from '../core/config/properties.ts';
import { SNIPPET } from '../core/dubbo/admin/credentials.ts';
import { logIn, signOnSteps, soleSite } from '../core/dubbo/admin/log-in.ts';
import type { Site } from '../core/dubbo/admin/site.ts';
import type { Host } from '../core/pipeline/execute.ts';
import { Problem, toProblem } from '../core/problem.ts';
import { readStdin } from './people/input.ts';
import { FAILED } from './exit.ts';
import { exitCodeOf, printProblem } from './failure.ts';
import { Terminal } from './setup/terminal.ts';

export interface LoginOptions {
  clipboard?: boolean;
  username?: string;
  env?: string;
}

async function askHidden(prompt: string, goesOn?: RegExp): Promise<string> {
  using terminal = new Terminal();
  return await terminal.askHidden(prompt, goesOn).catch(() => {
    throw new Problem('cancelled', t`No login was given.`, t`Call again if it is still wanted.`);
  });
}

async function readPiped(): Promise<string> {
  const piped = new TextDecoder().decode(await readStdin());
  if (!notUtf8(piped)) return piped;
  const next = t`Save the file as UTF-8, or run txlens login with nothing piped in, and paste.`;
  throw new Problem('config', t`What was piped in is not UTF-8 text.`, next);
}

async function readClipboard(): Promise<string> {
  try {
    return await (await import('clipboardy')).default.read();
  } catch {
    const next = t`Run txlens login without --clipboard, and paste. On Linux, the clipboard needs a display and xsel or wl-clipboard.`;
    throw new Problem('unsupported', t`Cannot read the clipboard.`, next);
  }
}

function showSteps(site: Site): void {
  const { snippet, curl } = signOnSteps(site);
  console.error(`${snippet}\n\n  ${SNIPPET}\n\n${curl}\n${t`With a password, use --username instead.`}\n`);
}

async function given(site: Site, { clipboard, username }: LoginOptions) {
  const { isTTY } = process.stdin;
  if (username !== undefined) {
    const password = isTTY ? await askHidden(t`Password of ${username}:`) : (await readPiped()).replace(/\r?\n$/, '');
    return { username, password };
  }
  if (clipboard) return readClipboard();
  if (!isTTY) return readPiped();
  showSteps(site);
  // Copy as cURL has many lines. Those left unread would go to the shell.
  return askHidden(t`Paste it here and press Enter. It is not shown:`, /\s[\\^]$/);
}

/** Gives the exit code. */
export async function login(host: Host, env: string | undefined, options: LoginOptions): Promise<number> {
  let site: Site | undefined;
  try {
    site = soleSite(host.configuration.current(), env);
    console.log(await logIn(site, await given(site, options)));
    return 0;
  } catch (error) {
    const problem = toProblem(error);
    const wasUnguided = options.username === undefined && (options.clipboard || !process.stdin.isTTY);
    if (site && wasUnguided && ['usage', 'login'].includes(problem.kind)) showSteps(site);
    printProblem(problem.toJSON());
    // A paste that holds no login is not a wrong command line.
    return site && problem.kind === 'usage' ? FAILED : exitCodeOf(problem);
  }
}
