import { join } from 'node:path';
import { t } from '@vscode/l10n';
import type { Approver } from '../core/pipeline/approval.ts';
import { Problem } from '../core/problem.ts';
import { comesFromLoopback, isSecret, listenOnLoopback, newSecret } from '../loopback.ts';
import { approvalPage } from '../pages/approval.ts';
import { language, packageFolder } from './locale.ts';
import { openBrowser } from './open-browser.ts';

const pageHeaders = {
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
};

/**
 * Shows the approval page on a loopback link that works once. The link passes through a command line, where other
 * programs can see it, so the answer needs a second secret that only the served page holds.
 */
export const askInBrowser: Approver = async (request, signal) => {
  const [linkSecret, answerSecret] = [newSecret(), newSecret()];
  const page = approvalPage(request, {
    mediaFolder: join(packageFolder, 'media'),
    language,
    answerPath: `/${answerSecret}`,
  });
  const { promise: answer, resolve, reject } = Promise.withResolvers<boolean>();
  let served = false;

  const server = await listenOnLoopback(0, (incoming, response) => {
    const [, secret = '', action] = incoming.url?.split('/') ?? [];
    const { method, headers } = incoming;
    const fromPage = method === 'POST' && headers.origin === `http://${headers.host}` && isSecret(secret, answerSecret);
    if (!comesFromLoopback(incoming)) {
      response.writeHead(403).end();
    } else if (method === 'GET' && !served && isSecret(secret, linkSecret)) {
      served = true;
      response.writeHead(200, pageHeaders).end(page);
    } else if (fromPage && action === 'present') {
      response.once('close', () => resolve(false));
    } else if (fromPage) {
      response.writeHead(204).end(() => resolve(action === 'approve'));
    } else {
      response.writeHead(404, { 'content-type': 'text/plain; charset=utf-8' }).end(t`This link works once.`);
    }
  });

  const link = `http://127.0.0.1:${server.port}/${linkSecret}`;
  openBrowser(link, () => {
    if (served) return;
    // A pipe may end at a model. Only a terminal may be shown the link.
    if (process.stdin.isTTY && process.stderr.isTTY) {
      const tunnel = `ssh -L ${server.port}:127.0.0.1:${server.port} HOST`;
      console.error(t`Open this link to answer. From another machine, first run: ${tunnel}` + `\n${link}`);
      return;
    }
    const next = t`The user can run the call in VS Code or with txlens call in a terminal, or set BROWSER.`;
    reject(
      new Problem(
        'refused',
        t`This call needs a person's click, and no browser could be opened. Nothing was sent.`,
        next,
      ),
    );
  });

  const giveUp = () => resolve(false);
  signal.addEventListener('abort', giveUp);
  if (signal.aborted) giveUp();
  try {
    return await answer;
  } finally {
    server.close();
  }
};
