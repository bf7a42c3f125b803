import { readFile, stat } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import { fromHome } from '../config/home.ts';
import { mask, type Masking } from '../pipeline/mask.ts';
import { savePrivately } from '../private-file.ts';
import { codeOf, Problem } from '../problem.ts';
import { isRecord } from '../text/json.ts';
import { evidenceSchema, FORMAT, VERSION, type Evidence } from './evidence.ts';

const MAX_FILE_MB = 256;

/** The content of a file. `masked` says that the evidence has been through masking. */
export function evidenceText(evidence: Evidence, { masked }: { masked: boolean }): string {
  // Masking cannot see into a packed record.
  const cases = evidence.cases.map((one) => ({
    ...one,
    undo: one.undo.map((undo) => (masked ? { ...undo, record: undefined } : undo)),
  }));
  return JSON.stringify({ ...evidence, cases, masked }, undefined, 1);
}

export function saveEvidence(evidence: Evidence, masking: Masking, folder = 'evidence') {
  const masked = masking.masking;
  const content = evidenceText(mask(evidence, masking), { masked });
  const subject = evidence.cases[0]?.xid.split(':').at(-1) ?? 'lock';
  return savePrivately(folder, subject, masked ? '.json' : '.unmasked.json', content);
}

async function readText(path: string): Promise<string | undefined> {
  const stats = await stat(path);
  return stats.isFile() && stats.size <= MAX_FILE_MB * 2 ** 20
    ? new TextDecoder().decode(await readFile(path))
    : undefined;
}

/** No error quotes the file, as a model may have named any file at all. */
export async function loadEvidence(written: string): Promise<Evidence> {
  const path = fromHome(written);
  const text = await readText(path).catch((error: unknown) => {
    throw new Problem('not-found', t`Cannot read ${path} (${codeOf(error)}).`, t`Check the path and its permissions.`);
  });
  const next = t`Give a file that diagnoseTransaction saved, whole and in UTF-8.`;
  if (text === undefined) throw new Problem('limit', t`${path} is not a file of up to ${MAX_FILE_MB} MB.`, next);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new Problem('usage', t`${path} is not valid JSON.`, next);
  }
  if (!isRecord(json) || json.format !== FORMAT) throw new Problem('usage', t`${path} is not an evidence file.`, next);
  if (typeof json.version === 'number' && json.version > VERSION) {
    throw new Problem('unsupported', t`${path} has format ${json.version}, from a newer TxLens.`, t`Upgrade TxLens.`);
  }
  const parsed = evidenceSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new Problem('usage', t`${path} is damaged at ${parsed.error.issues[0]!.path.join('.')}.`, next);
}
