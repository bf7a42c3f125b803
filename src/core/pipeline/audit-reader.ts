// Reads the audit log back, a call at a time.
import { open } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { codeOf, orUndefined, Problem } from '../problem.ts';
import { parseExact } from '../text/json.ts';

const CHUNK_BYTES = 2 ** 20;
/** Longer than any entry. Of such a line, as of the zeros that a crash can leave, only the start is kept. */
const MAX_LINE_CHUNKS = 32;

const text = z.string().optional();
const entrySchema = z.object({
  id: z.string(),
  time: z.string(),
  event: z.string(),
  user: text,
  host: text,
  client: z.string(),
  env: z.string(),
  tool: z.string(),
  input: z.unknown(),
  forKey: z.boolean().optional(),
  allowedBy: text,
  backup: text,
  outcome: text,
  cause: text,
  results: z.array(z.object({ xid: z.string(), outcome: z.string() })).optional(),
});
type Entry = z.output<typeof entrySchema>;

/** The last line first, so that the newest calls cost the same in a log of any size. */
async function* linesFromEnd(path: string): AsyncGenerator<string> {
  const file = await open(path);
  try {
    let rest: Buffer[] = [];
    for (let end = (await file.stat()).size; end > 0; end -= CHUNK_BYTES) {
      const length = Math.min(end, CHUNK_BYTES);
      const { buffer } = await file.read(Buffer.alloc(length), 0, length, end - length);
      const firstEnd = end > length ? buffer.indexOf('\n') : 0;
      if (firstEnd < 0) {
        rest = [buffer, ...rest.slice(0, MAX_LINE_CHUNKS)];
        continue;
      }
      yield* Buffer.concat([buffer, ...rest])
        .toString('utf8', firstEnd)
        .split('\n')
        .reverse();
      rest = [buffer.subarray(0, firstEnd)];
    }
  } finally {
    await file.close();
  }
}

const toEntry = (line: string) => orUndefined(() => entrySchema.parse(parseExact(line)));

function toCall(entries: Entry[]) {
  const { event, forKey, outcome, ...call } = entries.reduce((later, earlier) => ({ ...earlier, ...later }));
  // An intent with no outcome may have been sent.
  return { ...call, outcome: outcome ?? (event === 'intent' ? 'unknown' : forKey ? 'key-given' : 'approved') };
}

export type AuditedCall = ReturnType<typeof toCall>;

/** The newest first. `damaged` counts the lines among them that a killed writer left unfinished. */
export async function readAudit(path: string, limit: number) {
  const calls = new Map<string, Entry[]>();
  let [damaged, passed] = [0, 0];
  try {
    for await (const line of linesFromEnd(path)) {
      const entry = toEntry(line);
      if (!entry) damaged += Number(line.trim() !== '');
      else if (calls.has(entry.id)) calls.get(entry.id)!.push(entry);
      else if (calls.size < limit) calls.set(entry.id, [entry]);
      // Calls overlap, so the first lines of the oldest one may lie a little further back.
      else if (++passed > 200) break;
    }
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') {
      throw new Problem('config', t`Cannot read ${path} (${codeOf(error)}).`, t`Check the path and its permissions.`);
    }
  }
  return { file: path, calls: [...calls.values()].map(toCall), more: passed > 0, damaged };
}
