import { t } from '@vscode/l10n';
import * as z from 'zod';
import { KEY_SECONDS } from '../pipeline/modify-keys.ts';
import { validate } from '../pipeline/validate.ts';
import { Problem } from '../problem.ts';
import { actionNames } from '../repair/actions.ts';
import { suggest } from '../text/suggest.ts';
import { confirmation, optionalText } from './operation.ts';
import { aliases, repairs, targetArguments, withoutNesting } from './repairs.ts';
import { nameSpaceDetail } from './seata-arguments.ts';

const HOW_TO_GO_ON =
  'No key: words cannot approve a repair, and none is needed. Go on by calling the repair tool itself without modifyKey. ' +
  'It shows the user an approval page, waits for their click and then runs.';

export const confirmAndGetKey = confirmation({
  name: 'confirmAndGetKey',
  summary: 'Optional: approve a repair (action) ahead, for a modifyKey.',
  effect: 'local',
  uses: 'seata',
  input: z.object({
    action: optionalText,
    ...targetArguments,
    userInputStr: optionalText,
    nameSpaceDetail,
    env: optionalText,
  }),
  normalize: withoutNesting,

  subject({ action, userInputStr: _words, force, ...target }) {
    if (!action) return undefined;
    const name = actionNames.find((known) => known === (aliases.get(action) ?? action));
    if (!name) throw new Problem('usage', t`There is no repair named ${action}.`, suggest(action, actionNames));
    const given = Object.entries({ ...target, force: force || undefined }).filter(([, value]) => value !== undefined);
    return { operation: repairs[name], input: validate(repairs[name].input, Object.fromEntries(given)) };
  },

  render: ({ modify_key: key }) =>
    key
      ? `${JSON.stringify({ modify_key: key })}\nThe user approved. Pass it as modifyKey with the same arguments, once, within ${KEY_SECONDS} s.`
      : HOW_TO_GO_ON,
});
