import { t } from '@vscode/l10n';
import type { Context } from '../pipeline/context.ts';
import { Problem } from '../problem.ts';
import type { ClusterChoice } from '../seata/seata.ts';
import { collect } from './collect/index.ts';
import { openScope } from './collect/scope.ts';
import { diagnose } from './diagnose.ts';
import { loadEvidence, saveEvidence } from './evidence-file.ts';
import { readTarget } from './target.ts';

interface Question extends Partial<Record<'xid' | 'table' | 'pk' | 'text' | 'file', string>> {
  save?: 'masked' | 'unmasked';
  nameSpaceDetail?: ClusterChoice;
}

export async function investigate({ file, save, nameSpaceDetail, ...question }: Question, context: Context) {
  if (file && (question.xid ?? question.table ?? question.text)) {
    throw new Problem(
      'usage',
      t`A file holds its own evidence, and takes no other target.`,
      t`Correct it and call again.`,
    );
  }
  const target = file ? undefined : readTarget(question);
  const evidence = target
    ? await collect(await openScope(context, nameSpaceDetail), target)
    : await loadEvidence(file!);
  const masking = { masking: save === 'masked' || evidence.masked, maskedFields: context.envInUse?.maskedFields ?? [] };
  const savedAs = save && (await saveEvidence(evidence, masking));
  return { ...diagnose(evidence), savedAs, fromFile: !target };
}
