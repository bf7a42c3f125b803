// What a log entry says about a transaction. The phrases are Seata's, from 1.0 to the 2.6 line.
import type { Sign } from './evidence.ts';

const QUOTE_LENGTH = 240;

type Reading = Omit<Sign, 'source' | 'time'>;

// A run that something must follow has a bound, or an entry that repeats a phrase's start would take minutes.
const lockHeld = /Global lock on \[(.{1,1000}?)\] is holding by (?:xid )?(\S{0,300}\d)(?: branchId (\d+))?/;
const lockRefused =
  /(?:get global lock fail, xid:\S{1,300} lockKeys:|cannot acquire global lock.{0,2000}?lockKey=')(?!'[,}])(.+?)(?:'(?=[,}\s]|$)|$)/m;

/** The redis store names the whole row key: resource^^^table^^^pk. */
const toLockKeys = (row: string) => (row.includes('^^^') ? row.split('^^^').slice(1).join(':') : row);

/** The row that an entry says was refused, and who held it if it says so: an xid or a bare id. */
export function refusalIn(entry: string): { lockKeys: string; holder?: string; quote: string } | undefined {
  const held = lockHeld.exec(entry);
  if (held)
    return {
      lockKeys: toLockKeys(held[1]!),
      holder: held[2],
      quote: `Global lock on [${held[1]}] is holding by ${held[2]}`,
    };
  const [, lockKeys] = lockRefused.exec(entry) ?? [];
  return lockKeys
    ? { lockKeys, quote: `get global lock fail, lockKeys:${lockKeys}`.slice(0, QUOTE_LENGTH) }
    : undefined;
}

/** The last cause in a stack trace, which is the first thing that went wrong. */
function rootCause(entry: string): string | undefined {
  const causes = entry.match(/^(?:Caused by: )?[\w$.]+(?:Exception|Error)\b.*/gm);
  return causes?.at(-1)?.replace('Caused by: ', '');
}

const cannotReadBack =
  /Cannot construct|[dD]eserializ|decode exception|Could not resolve type|Kryo|JSONException|JsonParse|Timestamp format must|Data truncat|undo\w{0,64}['"] (doesn't|does not) exist/;

/** The first that matches decides. */
const phrases: [Sign['kind'], RegExp][] = [
  ['offline', /rm client is not connected\. dbkey:(?<resourceId>[^,\s]+)/],
  ['offline', /No channel is available for resource\[(?<resourceId>[^\]]{1,1000})\]/],
  ['dirty', /rollback failed because of dirty undo log|Has dirty records when undo/],
  ['threw', /Branch session rollback failed(?: and try again later|\.) xid = \S+ branchId = \d+ ?(?<reason>[^\r\n]*)/],
  ['threw', /(?:commit|rollback) TCC resource error, resourceId: (?<resourceId>[^,]+)/],
  ['threw', /TCC resource (?:is not (?:exist|available)|(?:commit|rollback) result : false)/],
  ['threw', /rollback failed, xid\b|(?:commit|rollback) failed since[^\r\n]*/],
  [
    'first-phase-failed',
    /status=PhaseOne_Failed|Duplicate entry '[^']*-(?<branchId>\d+)'|Failed to report \[(?<reported>\d+)\//,
  ],
  ['refused', /Could not found global transaction|Could not register branch into global session/],
  ['failed', /fail and will retry|will retry later|fail and stop retry|finally failed/],
  ['timeout', /(?:Global transaction\S{0,300} )?is timeout and will be roll\w*/],
  ['marker', /branch (?<branchId>\d+), undo_log added with GlobalFinished/],
  [
    'registered',
    /Register branch successfully.{0,1000}resourceId = (?<resourceId>\S{1,1000}) ,lockKeys = (?<lockKeys>[^\r\n]*)/,
  ],
  ['rolled-back', /Rollback global transaction successfully|rollback status: \w*Rollbacked/],
  ['committed', /(?:Committing global transaction|committing) is successfully done|commit status: Committed/],
];

/** `ids` are the transaction's own: its xid, its transaction id and its branches' ids. */
export function readSign(entry: string, ids: string[]): Reading | undefined {
  const refusal = refusalIn(entry);
  if (refusal) {
    const { holder, ...rest } = refusal;
    return { kind: holder && ids.includes(holder) ? 'blocks' : 'waits', ...rest };
  }
  for (const [kind, phrase] of phrases) {
    const match = phrase.exec(entry);
    if (!match) continue;
    const { reason, reported, branchId = reported, resourceId, lockKeys } = match.groups ?? {};
    const words = kind === 'threw' ? (rootCause(entry) ?? reason?.replace(/\]$/, '') ?? match[0]) : match[0];
    const isUndo = reason !== undefined && cannotReadBack.test(`${reason} ${words}`);
    return {
      kind: isUndo ? 'undo-unreadable' : kind,
      quote: (words || match[0]).slice(0, QUOTE_LENGTH),
      branchId: branchId ?? /(?:branchId ?[=:] ?\[?|BR:)(\d+)/.exec(entry)?.[1],
      resourceId,
      lockKeys: lockKeys?.slice(0, QUOTE_LENGTH),
    };
  }
  return undefined;
}
