// Who waits for whom.
import { t } from '@vscode/l10n';
import { RUNNING } from '../../seata/statuses.ts';
import type { Case, Contest } from '../evidence.ts';
import { finding, type Finding } from './finding.ts';
import { isCommitting, quoted, signsOf } from './standing.ts';

/** Below this age, a holder is an ordinary transaction at work. */
const YOUNG_SECONDS = 10;

const repeatRequest = () => ({
  action: t`Repeat the refused request. If this is frequent, raise client.rm.lock.retryTimes or shorten the transaction.`,
  effect: t`None.`,
});

function blockedBy(holder: Case, evidence: (string | undefined)[]): Finding {
  const { xid, transaction } = holder;
  if (transaction?.status !== RUNNING || transaction.attention) {
    return finding(
      'lock-wait',
      xid,
      t`A row is locked by this transaction, and stays so until the transaction is mended.`,
      { evidence },
    );
  }
  const avoid = [t`Do not repair it or free its locks while it runs.`];
  if (transaction.ageSeconds < YOUNG_SECONDS) {
    return finding('lock-wait', xid, t`The holder began moments ago. This is plain contention and needs no repair.`, {
      evidence,
      remedies: [repeatRequest()],
      avoid,
    });
  }
  const left = Math.max(0, Math.round(transaction.timeoutMs / 1000 - transaction.ageSeconds));
  const wait = {
    action: t`Wait, or find out in its application why it is slow. It times out in ${left} s.`,
    effect: t`A timeout rolls it back and frees the row.`,
  };
  return finding(
    'lock-wait',
    xid,
    t`The holder is still running: its application has not yet asked to commit or roll back. It needs no repair.`,
    { evidence, remedies: [wait, repeatRequest()], avoid },
  );
}

function ofContest({ table, pk, waiter, holders, isWhole }: Contest, cases: Case[]): Finding[] {
  const refusal = quoted(waiter);
  const held = holders.flatMap(({ xid, tableName = table, pk: key }) => {
    const holder = cases.find((one) => one.xid === xid);
    return holder ? blockedBy(holder, [t`It holds ${`${tableName}:${key}`}.`, refusal]) : [];
  });
  if (holders.length > 0) return held;
  const evidence = [t`No lock was found on ${pk === undefined ? table : `${table}:${pk}`}.`, refusal];
  if (!isWhole)
    return [
      finding('unknown', waiter?.xid, t`Not every lock could be read, so the row may still be held.`, { evidence }),
    ];
  if (!waiter) {
    const inDatabase = {
      action: t`If a request still waits, look for the database's own row lock, and check the table and key.`,
      effect: t`None.`,
    };
    return [
      finding('healthy', undefined, t`No global transaction holds that row now.`, { evidence, remedies: [inDatabase] }),
    ];
  }
  return [
    finding('lock-wait', waiter.xid, t`A lock was refused, but its holder has ended since and the row is free.`, {
      evidence,
      remedies: [repeatRequest()],
    }),
  ];
}

export function lockFindings(contests: Contest[], cases: Case[]): Finding[] {
  // A transaction that got the row on a later try has nothing to complain of.
  const gotThrough = ({ waiter, holders, table, pk }: Contest) => {
    const one = cases.find(({ xid }) => xid === waiter?.xid);
    const holdsIt = one?.locks.some((lock) => lock.tableName === table && lock.pk === pk);
    return one && holders.length === 0 && (holdsIt || isCommitting(one) || signsOf(one, 'committed').length > 0);
  };
  const open = contests.filter((contest) => !gotThrough(contest));
  // Of several rows that one request wanted, those that are held are the ones that matter.
  const held = open.filter(({ holders, waiter }) => holders.length > 0 || !waiter);
  const findings = (held.length > 0 ? held : open.slice(0, 1)).flatMap((contest) => ofContest(contest, cases));
  for (const one of cases) {
    const blocks = signsOf(one, 'blocks').at(-1);
    if (blocks && one.transaction?.status === RUNNING) findings.push(blockedBy(one, [quoted(blocks)]));
  }
  return [...Map.groupBy(findings, ({ xid }) => xid).values()].map(([first]) => first!);
}
