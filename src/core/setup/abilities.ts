// What an environment's servers and settings allow, judged from its checks.
import { t } from '@vscode/l10n';
import type { Environment } from '../config/environment.ts';
import { policyFor } from '../pipeline/policy.ts';
import { sentences } from '../text/sentences.ts';
import type { Check, CheckedPart, ServerFacts } from './check.ts';

interface Extent {
  available: 'yes' | 'partly' | 'no';
  /** What is missing, and how to get it. */
  notes: string[];
}

export type Ability = Extent & { ability: 'transactions' | 'locks' | 'diagnosis' | 'repairs' | 'calls' };

export const abilityName = ({ ability }: Ability) =>
  ({
    transactions: t`Listing transactions`,
    locks: t`Listing locks`,
    diagnosis: t`Diagnosis in depth`,
    repairs: t`Repairs`,
    calls: t`Dubbo calls`,
  })[ability];

const no = (note: string): Extent => ({ available: 'no', notes: [note] });

function limitedBy(...limits: (string | false)[]): Extent {
  const notes = limits.filter((limit) => limit !== false);
  return { available: notes.length > 0 ? 'partly' : 'yes', notes };
}

const allWork = (checks: Check[], ...parts: CheckedPart[]) =>
  checks.every(({ part, status }) => !parts.includes(part) || status === 'works');

function repairsOn(env: Environment, servers: ServerFacts[], checks: Check[]): Extent {
  const old = servers.filter(({ hasRepairApi }) => !hasRepairApi);
  if (servers.length > 0 && old.length === 0) return limitedBy();
  const why = t`No coordinator with a repair API answers: it came with Seata 2.4.`;
  if (old.length < servers.length) return limitedBy(t`Only the coordinators of Seata 2.4 and later have a repair API.`);
  if (old.some(({ store }) => store === 'other'))
    return no(sentences(why, t`Its store is not a database that could be changed instead.`));
  const stores = env.seata?.stores ?? [];
  const isAllowed = stores.some(({ repairLogin }) => repairLogin);
  if (isAllowed && !allWork(checks, 'store')) return no(sentences(why, t`Mend what fails above.`));
  if (isAllowed)
    return limitedBy(
      t`Through the store's tables: retry or force-delete a failed transaction, and free an orphan lock.`,
    );
  const key = `env.${env.name}.${stores[0]?.key ?? 'seata.store'}`;
  const settings = [...(stores[0] ? [] : [`${key}.url`]), `${key}.repair=true`].join(', ');
  return no(sentences(why, t`With the db store, set ${settings} to repair through its tables.`));
}

/** `canAudit` says whether the audit log can be written. */
export function abilitiesOf(env: Environment, checks: Check[], canAudit: boolean): Ability[] {
  const key = (name: string) => `env.${env.name}.${name}`;
  const mend = t`Mend what fails above.`;
  const servers = checks.flatMap(({ server }) => server ?? []);
  const hasTables = checks.some(({ part, status }) => part === 'store' && status === 'works');
  const noSeata = servers.length === 0 && !hasTables && no(env.seata ? mend : t`Set ${key('seata.url')}.`);
  const unread =
    checks.some(({ part, status }) => /^(seata|login|coordinator)$/.test(part) && /fails|partly/.test(status)) &&
    (servers.length > 0 ? t`Not every coordinator can be read.` : t`Only the store's tables answer.`);
  const inRedis =
    servers.some(({ store }) => store === 'redis') &&
    t`Redis lists locks only by xid or by a whole row key, so other searches are incomplete.`;
  const noRows =
    !allWork(checks, 'database', 'undo') &&
    (env.databases.length > 0
      ? t`Rows are compared only in a database whose undo table can be read.`
      : t`To see which rows block a rollback, set ${key('database.NAME.url')}.`);
  const noLogs =
    !allWork(checks, 'logs') &&
    (env.logs.length > 0
      ? t`Errors are quoted only from the logs that can be read.`
      : t`To see the errors behind a failure, set ${key('seata.logs')} or ${key('application.NAME.logs')}.`);
  const noChanges =
    policyFor(env, 'seata') === 'refused'
      ? t`Repairs and writes are refused, as ${key('readonly')} is true.`
      : !canAudit && t`Repairs and writes are refused, as the audit log cannot be written.`;
  const dubbo = checks.find(({ part }) => part === 'registry' || part === 'admin');
  const noDubbo = env.dubbo ? dubbo?.status === 'fails' && no(mend) : no(t`Set ${key('registry')}.`);
  return [
    { ability: 'transactions', ...(noSeata || limitedBy(unread)) },
    { ability: 'locks', ...(noSeata || limitedBy(unread, inRedis)) },
    { ability: 'diagnosis', ...(noSeata || limitedBy(noRows, noLogs)) },
    { ability: 'repairs', ...(noSeata || (noChanges ? no(noChanges) : repairsOn(env, servers, checks))) },
    { ability: 'calls', ...(noDubbo || limitedBy(dubbo?.status === 'partly' && dubbo.next, noChanges)) },
  ];
}
