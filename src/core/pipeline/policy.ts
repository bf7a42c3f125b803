import { t } from '@vscode/l10n';
import type { Environment, Part } from '../config/environment.ts';
import { Problem } from '../problem.ts';

export type Policy = 'ask' | 'refused' | 'run';

/** What happens to a call that is not a read. A change to Seata always needs a person. */
export function policyFor({ readonly }: Environment, part: Part): Policy {
  if (readonly) return 'refused';
  return readonly === false && part === 'dubbo' ? 'run' : 'ask';
}

export function admitChange(env: Environment, part: Part): 'ask' | 'run' {
  const policy = policyFor(env, part);
  if (policy === 'refused') {
    const cause = t`Refused: this call is not a read, and ${`env.${env.name}.readonly`} is true. Nothing was sent.`;
    throw new Problem('refused', cause, t`Use a call that only reads. Only the user may change that setting.`);
  }
  return policy;
}
