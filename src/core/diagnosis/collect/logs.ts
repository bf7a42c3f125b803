// What the logs say of some transactions, in one pass.
import { t } from '@vscode/l10n';
import type { Context } from '../../pipeline/context.ts';
import { RUNNING } from '../../seata/statuses.ts';
import { clip } from '../../text/clip.ts';
import { withoutSecrets } from '../../text/known-secrets.ts';
import { withoutCredentials } from '../../text/redact.ts';
import { xidForm } from '../clue.ts';
import type { Case, Gap, Sign } from '../evidence.ts';
import { timeReader } from '../logs/layout.ts';
import { mentions, needleFor, readLogs } from '../logs/read-logs.ts';
import { literalFinder, patternFinder } from '../logs/scan.ts';
import { readSign } from '../signs.ts';
import { partial, unconfigured } from './scope.ts';

const MAX_SIGNS = 200;
const LINE_LENGTH = 500;
const FEW_NEEDLES = 3;

interface Subject {
  xid: string;
  transaction?: Case['transaction'];
}

/** What a person reads beside the sign. Rules use neither. */
function contextOf(entry: string, { kind }: Pick<Sign, 'kind'>, xid: string): Pick<Sign, 'line' | 'waiter'> {
  const line = clip(entry.trimStart().split(/\r?\n/, 1)[0]!, LINE_LENGTH);
  return { line, waiter: kind === 'blocks' ? line.match(xidForm)?.find((other) => other !== xid) : undefined };
}

function notebookFor({ xid, transaction }: Subject) {
  const branchIds = transaction?.branches.map(({ branchId }) => branchId) ?? [];
  const ids = [xid, xid.slice(xid.lastIndexOf(':') + 1), ...branchIds];
  const latest = new Map<string, { sign: Sign; place: number }>();
  // The file store names a lock's holder by its branch. That matters only where nothing else is wrong.
  const needles = [
    needleFor(xid),
    ...(transaction?.status === RUNNING ? branchIds.filter((id) => id.length >= 12) : []),
  ];
  return {
    needles,
    note(written: string, source: string, time: number | undefined, place: number): void {
      // Before any cut, as half of a password is no longer known for one.
      const entry = withoutSecrets(withoutCredentials(written));
      const reading = readSign(entry, ids);
      if (!reading) return;
      const key = `${reading.kind} ${reading.branchId ?? reading.lockKeys}`;
      const known = latest.get(key);
      const isLater = known && ((time ?? 0) - (known.sign.time ?? 0) || place - known.place) > 0;
      if (known ? isLater : latest.size < MAX_SIGNS || reading.kind !== 'registered') {
        latest.set(key, { sign: { ...reading, source, time, ...contextOf(entry, reading, xid) }, place });
      }
    },
    signs: () =>
      [...latest.values()]
        .sort((a, b) => (a.sign.time ?? 0) - (b.sign.time ?? 0) || a.place - b.place)
        .map(({ sign }) => sign),
  };
}

export interface FromLogs {
  /** For each subject, the oldest first. */
  signs: Sign[][];
  logsAreWhole: boolean;
  gaps: Gap[];
}

export async function fromLogs(context: Context, subjects: Subject[], pasted: string | undefined): Promise<FromLogs> {
  const { env, zone, signal } = context;
  const notebooks = subjects.map(notebookFor);
  const timeOf = timeReader(zone);
  const noteAll = (entry: string, source: string, place: number) => {
    for (const notebook of notebooks) {
      if (notebook.needles.some((needle) => mentions(entry, needle)))
        notebook.note(entry, source, timeOf(entry), place);
    }
    return true;
  };
  const needles = notebooks.flatMap((notebook) => notebook.needles);
  const { gaps } = await readLogs(subjects.length > 0 ? env.logs : [], {
    since: Math.min(
      ...subjects.map(({ transaction }) => (transaction ? Date.parse(transaction.beginTime) : -Infinity)),
    ),
    signal,
    scanFor: ({ application = 'coordinator' }) => ({
      find: needles.length > FEW_NEEDLES ? patternFinder(needles) : literalFinder(needles),
      visit: (entry, place) => noteAll(entry, application, place),
    }),
  });
  // Pasted text is about the one transaction that it led to, even where it does not name it. It may be old.
  if (pasted && notebooks.length === 1) notebooks[0]!.note(pasted, 'pasted', undefined, -1);
  else if (pasted) noteAll(pasted, 'pasted', -1);

  const hasCoordinator = env.logs.some(({ application }) => !application);
  const missing = hasCoordinator ? [] : [unconfigured(t`The coordinator's log.`, 'seata.logs / seata.logs_command')];
  return {
    signs: notebooks.map((notebook) => notebook.signs()),
    logsAreWhole: gaps.length === 0 && hasCoordinator,
    gaps: [...gaps.map(partial), ...missing],
  };
}

/** The xid that a bare id stands in, or beside. */
export async function xidInLogs({ env, signal }: Context, id: string): Promise<string | undefined> {
  let xid: string | undefined;
  const own = (entry: string) => entry.match(xidForm)?.find((found) => found.endsWith(`:${id}`));
  const ofBranch = new RegExp(`xid ?[=:] ?'?([\\w.:%[\\]-]{1,300}:\\d+)'?,? branchId ?[=:] ?${id}(?!\\d)`);
  const visit = (entry: string) => Boolean((xid ??= own(entry) ?? ofBranch.exec(entry)?.[1]));
  await readLogs(env.logs, { signal, scanFor: () => ({ find: literalFinder([id]), visit, enough: 1 }) });
  return xid;
}
