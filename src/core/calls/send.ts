// Runs a person's call through the pipeline, as dubbo_invoke.
import { t } from '@vscode/l10n';
import { dubboInvoke, planCall } from '../operations/dubbo-invoke.ts';
import type { Operation } from '../operations/operation.ts';
import type { Host, Outcome } from '../pipeline/execute.ts';
import { usualMasking } from '../pipeline/mask.ts';
import { attempt, isProblem, orUndefined } from '../problem.ts';
import type { Json } from '../text/json.ts';
import { readCall, soundCall } from './document.ts';
import { remember } from './history.ts';
import { putInSecrets, takeOutSecrets, type Secrets } from './secrets.ts';
import type { Sent } from './sent.ts';

export type Perform = <Input extends object, T>(
  host: Host,
  operation: Operation<Input, T>,
  input: unknown,
) => Promise<Outcome<T>>;

export interface Destination {
  env: string;
  provider?: string | undefined;
  secrets: Secrets;
}

/** `zone` is for the times in the reply, where that is not the environment's own. */
export async function sendCall(
  host: Host,
  perform: Perform,
  text: string,
  { env, provider, secrets }: Destination,
  zone?: string,
): Promise<Sent> {
  const document = readCall(text);
  soundCall(document);
  const input = soundCall(readCall(putInSecrets(document, secrets)));
  const call = soundCall(readCall(takeOutSecrets(document).text));

  let real: Json = null;
  const operation: typeof dubboInvoke = {
    ...dubboInvoke,
    forAudit: (given) => dubboInvoke.forAudit!({ ...given, ...call }),
    async plan(given, context) {
      // The page shows what the person wrote, so a placeholder stays one.
      const plan = await planCall(given, context, document.call, zone);
      async function send() {
        const result = await plan.send();
        real = result.value;
        return result;
      }
      return { ...plan, send };
    },
  };
  const masking = orUndefined(() => host.configuration.current().environment(env)) ?? usualMasking;
  const time = Date.now();
  const outcome = await perform(host, operation, { ...input, env, provider });

  const ending = outcome.ok ? { result: outcome.value, real } : { problem: outcome.problem };
  const sent = { env, call, time, warnings: outcome.warnings, masking, ending };
  const failure = await attempt(remember(sent));
  if (isProblem(failure)) sent.warnings.push(t`The call is not in the history. ${failure.message}`);
  return sent;
}
