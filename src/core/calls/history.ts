// The calls that a person ran. Each is a private file of its own, so several windows can write at once.
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { homeFolder } from '../config/home.ts';
import type { CallInput } from '../operations/dubbo-invoke.ts';
import { maskPersonalData } from '../pipeline/mask-text.ts';
import { cannotWrite, writePrivately } from '../private-file.ts';
import { codeOf, Problem } from '../problem.ts';
import { numberText, parseOrNothing } from '../text/json.ts';
import { writeCall } from './document.ts';
import { maskedBy } from './pairs.ts';
import { PLACEHOLDER } from './secrets.ts';
import type { Sent } from './sent.ts';

const MOST_KEPT = 100;
const PREVIEW_LENGTH = 80;

const entry = z.object({
  format: z.literal(1),
  time: z.number(),
  env: z.string(),
  service: z.string(),
  method: z.string(),
  /** The start of the arguments. */
  preview: z.string(),
  /** `done`, or the kind of failure. Nothing of the reply is kept. */
  outcome: z.string(),
  elapsedMs: z.number().optional(),
  text: z.string(),
});

const folder = () => join(homeFolder(), 'call-history');

/** The newest first. */
async function fileNames(): Promise<string[]> {
  try {
    const names = await readdir(folder());
    return names.filter((name) => /^\d+-\w+\.json$/.test(name)).sort((a, b) => b.localeCompare(a));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw new Problem('config', t`Cannot read ${folder()} (${codeOf(error)}).`, t`Make its folder writable.`);
  }
}

async function remove(names: string[]): Promise<void> {
  try {
    await Promise.all(names.map((name) => rm(join(folder(), name), { force: true })));
  } catch (error) {
    throw cannotWrite(folder(), error);
  }
}

/** Also where the environment shows real values, and also a phone number that is written as a number. */
function withoutPersonalData({ call, masking }: Sent): CallInput {
  const { args, attachments } = call;
  const data = maskedBy({ args, attachments }, { ...masking, masking: true }, (real, masked) => {
    if (real === PLACEHOLDER) return real;
    const digits = numberText(masked);
    const starred = digits && maskPersonalData(digits, true);
    return starred === digits ? masked : starred;
  });
  return { ...call, ...(data as object) };
}

export async function remember(sent: Sent): Promise<void> {
  const { time, env, ending } = sent;
  const call = withoutPersonalData(sent);
  const kept: z.infer<typeof entry> = {
    format: 1,
    time,
    env,
    service: call.service,
    method: call.method,
    preview: JSON.stringify(call.args ?? [])
      .slice(0, PREVIEW_LENGTH)
      .toWellFormed(),
    ...('problem' in ending
      ? { outcome: ending.problem.kind }
      : { outcome: 'done', elapsedMs: ending.result.elapsedMs }),
    text: writeCall(call),
  };
  await writePrivately(join(folder(), `${time}-${crypto.randomUUID().slice(0, 8)}.json`), JSON.stringify(kept));
  await remove((await fileNames()).slice(MOST_KEPT));
}

async function read(id: string) {
  return entry.safeParse(parseOrNothing(await readFile(join(folder(), id), 'utf8').catch(() => ''))).data;
}

export async function listHistory() {
  const entries = await Promise.all((await fileNames()).map(async (id) => ({ id, found: await read(id) })));
  const calls = entries.flatMap(({ id, found }) => (found ? { ...found, id, text: undefined } : []));
  return { calls, unread: entries.length - calls.length };
}

export async function recall(id: string) {
  const found = (await fileNames()).includes(id) && (await read(id));
  if (found) return found;
  throw new Problem('not-found', t`This call is no longer in the history.`, t`Start with Invoke Dubbo Method.`);
}

export const clearHistory = async () => remove(await fileNames());
