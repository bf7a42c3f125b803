import { t } from '@vscode/l10n';
import type { Context } from '../pipeline/context.ts';
import { attempt, isProblem, Problem } from '../problem.ts';
import type { ClusterChoice } from '../seata/seata.ts';
import { collect } from './collect/index.ts';
import { openScope } from './collect/scope.ts';
import { diagnose } from './diagnose.ts';
import { loadEvidence, saveEvidence } from './evidence-file.ts';
import { readTarget } from './target.ts';

interface Question extends Partial<Record<'xid' | 'table' | 'pk' | 'text' | 'file', string>> {
  nameSpaceDetail?: ClusterChoice;
}

export async function evidenceFor({ file, nameSpaceDetail, ...question }: Question, context: Context) {
  if (file && (question.xid ?? question.table ?? question.text)) {
    throw new Problem(
      'usage',
      t`A file holds its own evidence, and takes no other target.`,
      t`Correct it and call again.`,
    );
  }
  if (file) return loadEvidence(file);
  const target = readTarget(question);
  return collect(await openScope(context, nameSpaceDetail), target);
}

export async function investigate(
  { save, ...question }: Question & { save?: 'masked' | 'unmasked' },
  context: Context,
) {
  const evidence = await evidenceFor(question, context);
  const masking = { ...context.masking, masking: save === 'masked' || evidence.masked };
  // The diagnosis is wanted even where the disk has no room for its evidence.
  const saved = save && (await attempt(saveEvidence(evidence, masking)));
  const [savedAs, notSaved] = isProblem(saved) ? [undefined, saved.toJSON()] : [saved];
  return { ...diagnose(evidence), savedAs, notSaved, fromFile: Boolean(question.file) };
}
