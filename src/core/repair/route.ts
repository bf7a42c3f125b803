// How a repair reaches its transaction: through the right coordinator, or through the store.
import { t } from '@vscode/l10n';
import { name as identifier, pathOf, spellOut } from '../database/sql.ts';
import type { Case } from '../diagnosis/evidence.ts';
import type { Context } from '../pipeline/context.ts';
import { mask, type Masking } from '../pipeline/mask.ts';
import { savePrivately } from '../private-file.ts';
import { attempt, isProblem } from '../problem.ts';
import { isFromDatabase, type Cluster, type Route } from '../seata/cluster.ts';
import { lockTable, transactionTable } from '../seata/records.ts';
import type { Store } from '../seata/store/store.ts';
import { sentences } from '../text/sentences.ts';
import { actions, apiTakes, storeTakes } from './actions.ts';
import { refusal } from './preconditions.ts';
import type { Request } from './request.ts';
import { scriptOf, storeChange, type StoreChange } from './store-change.ts';

export type Way = { label: string } & (
  | { via: 'api'; route: Route; hasLockTable: boolean }
  | { via: 'store'; store: Store; change: StoreChange; script: string }
);

interface Survey {
  /** The coordinator that has the transaction, if it has the repair API. */
  route?: Route;
  /** Each is undefined where no coordinator could say. */
  hasTransactionTable?: boolean | undefined;
  hasLockTable?: boolean | undefined;
}

async function survey(cluster: Cluster, xid: string, signal: AbortSignal): Promise<Survey> {
  const parameters = { xid, pageNum: 1, pageSize: 100 };
  const asked = await attempt(
    Promise.all([cluster.ask(transactionTable, parameters, signal), cluster.ask(lockTable, parameters, signal)]),
  );
  if (isProblem(asked) && !cluster.store) throw asked;
  if (isProblem(asked)) return {};
  const [ofTransaction, ofLocks] = asked.map(({ answers }) =>
    answers.filter(({ data }) => data.some((row) => row.xid === xid)),
  );
  const holders = ofTransaction!.length > 0 ? ofTransaction! : ofLocks!;
  const leader = cluster.nodes.find(({ role }) => role === 'LEADER')?.endpoint;
  const answer = holders.find(({ route }) => route.endpoint === leader) ?? holders[0];
  const stores = {
    hasTransactionTable: ofTransaction![0] && isFromDatabase(ofTransaction![0]),
    hasLockTable: ofLocks![0] && isFromDatabase(ofLocks![0]),
  };
  if (!answer) throw refusal(t`The coordinator does not have this transaction.`, t`Check the xid and the environment.`);

  const { route } = answer;
  if (route.endpoint === cluster.namingServer && cluster.nodes.length > 1 && !isFromDatabase(answer)) {
    const cause = t`Only one node has this transaction, and the NamingServer would forward the repair to any.`;
    throw refusal(cause, t`Make the nodes' own addresses reachable, or name them in seata.url.`);
  }
  return cluster.namingServer || (await route.endpoint.shape()) === 'coordinator' ? { route, ...stores } : stores;
}

function throughStore(request: Request, found: Case, store: Store | undefined) {
  const address = store?.settings.address;
  const { dialect = 'mysql', schema } = address?.dialect === 'unsupported' ? {} : (address ?? {});
  const names = store?.settings.tables ?? { global: 'global_table', branch: 'branch_table', lock: 'lock_table' };
  const table = (written: string) =>
    identifier(...pathOf(schema && !written.includes('.') ? `${schema}.${written}` : written, dialect));
  const change = storeChange(request, found, {
    global: table(names.global),
    branch: table(names.branch),
    lock: table(names.lock),
  });
  return {
    change,
    script: scriptOf(change)
      .map((statement) => `${spellOut(statement, dialect)};`)
      .join('\n'),
  };
}

/** SQL with stars in it would be run as it reads. */
async function shownOrSaved(script: string, xid: string, masking: Masking): Promise<string> {
  return mask(script, masking) === script
    ? script
    : savePrivately('sql', xid.split(':').at(-1)!, '.sql', `${script}\n`);
}

/** Throws where there is no way, with the steps to take by hand. */
export async function findWay(request: Request, found: Case, cluster: Cluster, { signal, env }: Context): Promise<Way> {
  const { name, force } = request;
  const { kind, target } = actions[name];
  const status = found.transaction?.status;
  const { route, hasTransactionTable, hasLockTable } = await survey(cluster, found.xid, signal);
  if (route && (status === undefined || apiTakes(name, status, force))) {
    return { via: 'api', label: route.endpoint.url, route, hasLockTable: hasLockTable === true };
  }

  const why = route
    ? t`Seata's API does not retry at this status.`
    : t`No coordinator with a repair API answers: it came with Seata 2.4.`;
  if (status === undefined ? target !== 'lock' : !storeTakes(name, status)) {
    const next =
      kind === 'delete' || kind === 'retry'
        ? t`The store may be changed only once the coordinator has given up, or for an orphan's lock. Until then it retries by itself: mend the cause that diagnoseTransaction names.`
        : t`Older coordinators cannot pause. Mend the cause that diagnoseTransaction names.`;
    throw refusal(why, next);
  }
  if (hasTransactionTable === false || (kind === 'delete' && (hasLockTable === false || !found.locksAreWhole))) {
    const next = route
      ? t`Settle the rows by hand with analyzeUndoLog, then call deleteGlobalSession with force: true.`
      : t`Settle the rows by hand with analyzeUndoLog. To free the locks, upgrade the coordinator, or stop it once it is idle and remove the transaction from its file or redis store.`;
    throw refusal(sentences(why, t`Its store is not a database that could be changed instead.`), next);
  }
  const { store } = cluster;
  const { change, script } = throughStore(request, found, store);
  if (!store?.settings.repairLogin) {
    const key = store?.settings.key ?? 'seata.store';
    const settings = store ? `${key}.repair=true` : `${key}.url, ${key}.repair=true`;
    const effect = kind === 'delete' && t`It undoes nothing: rows keep their present values.`;
    throw refusal(
      why,
      sentences(
        t`The user can run this SQL in the coordinator's database, or let TxLens do so by setting ${settings}.`,
        effect,
      ),
      await shownOrSaved(script, found.xid, env),
    );
  }
  if (kind === 'delete' && target !== 'lock' && !force) {
    throw refusal(
      sentences(why, t`A delete through the store is a force delete: no application is told.`),
      t`If that is what the user wants, call again with force: true.`,
    );
  }
  return { via: 'store', label: store.url, store, change, script };
}
