import { spawn } from 'node:child_process';

function browserCommand(): string[] | undefined {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (BROWSER) return [BROWSER];
  if (process.platform === 'darwin') return ['open'];
  if (process.platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler'];
  return DISPLAY || WAYLAND_DISPLAY ? ['xdg-open'] : undefined;
}

/** Calls `onFailure` if there is no browser, or its launcher fails. A launcher that succeeds may never exit. */
export function openBrowser(link: string, onFailure: () => void): void {
  const [command, ...args] = browserCommand() ?? [];
  if (!command) return onFailure();
  // Its output must not reach stdout, which may carry MCP.
  spawn(command, [...args, link], { stdio: 'ignore', detached: true })
    .once('error', onFailure)
    .once('exit', (code) => code !== 0 && onFailure())
    .unref();
}
