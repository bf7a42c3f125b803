// Sends one repair, once. What the server answers is only a hint: the state that is read back decides.
import { t } from '@vscode/l10n';
import { attempt, isProblem, Problem } from '../problem.ts';
import type { Route } from '../seata/cluster.ts';
import { jsonOf } from '../seata/replies.ts';
import { isRecord } from '../text/json.ts';
import { withoutSecrets } from '../text/known-secrets.ts';
import { sentences } from '../text/sentences.ts';
import { actions, type Action } from './actions.ts';
import type { Target } from './plan.ts';
import { locksOf, type Request } from './request.ts';
import { applyChange } from './store-change.ts';

/** A NamingServer answers 500 after five seconds, while the repair goes on. */
const FORWARDING_LIMIT_MS = 4500;

export interface Delivery {
  /** `unheard` means that it may still take effect, and `logged-out` that it never reached the coordinator's code. */
  answer: 'accepted' | 'rejected' | 'unheard' | 'logged-out';
  words?: string | undefined;
}

async function ask(
  { endpoint, headers }: Route,
  request: Request,
  parameters: Record<string, string | undefined>,
): Promise<Delivery> {
  const { kind, path, forcePath }: Action = actions[request.name];
  const query = { path: `/api/v1/console/${(request.force && forcePath) || path}`, parameters, headers };
  const started = performance.now();
  const reply = await attempt(endpoint.sendOnce(kind === 'delete' ? 'DELETE' : 'PUT', query));
  if (isProblem(reply)) return { answer: 'unheard', words: reply.message };
  if (reply.status === 401) return { answer: 'logged-out', words: t`${endpoint.url} answered HTTP ${reply.status}.` };
  const json = jsonOf(reply);
  if (reply.status === 200 && isRecord(json) && typeof json.code === 'string') {
    return json.code === '200'
      ? { answer: 'accepted' }
      : { answer: 'rejected', words: withoutSecrets(String(json.message)) };
  }
  // A gateway's error, or a page that is not Seata's, says nothing of what the coordinator did.
  const isOwn = reply.status >= 400 && reply.status <= 500 && performance.now() - started < FORWARDING_LIMIT_MS;
  return { answer: isOwn ? 'rejected' : 'unheard', words: t`${endpoint.url} answered HTTP ${reply.status}.` };
}

export async function deliver(request: Request, { found, way }: Target, signal: AbortSignal): Promise<Delivery> {
  const { xid } = found;
  if (way.via === 'store') {
    const wordsOf = ({ message, detail }: Problem) => sentences(message, detail?.trimEnd());
    try {
      const problem = await applyChange(await way.store.openForRepair(), way.change, signal);
      return problem
        ? { answer: 'rejected', words: sentences(wordsOf(problem), t`The store is unchanged.`) }
        : { answer: 'accepted' };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { answer: 'unheard', words: wordsOf(error) };
    }
  }
  if (actions[request.name].target !== 'lock') return ask(way.route, request, { xid, branchId: request.branchId });

  const named = locksOf(request, found);
  const locks = way.hasLockTable
    ? named
    : [...Map.groupBy(named, ({ branchId }) => branchId).values()].map(([lock]) => lock!);
  for (const { branchId, resourceId, tableName, pk } of locks) {
    const delivery = await ask(way.route, request, { xid, branchId, resourceId, tableName, pk });
    if (delivery.answer !== 'accepted') return delivery;
  }
  return { answer: 'accepted' };
}
