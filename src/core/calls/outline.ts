// What a person must know of a call before running it. No server is asked.
import type { Configuration } from '../config/configuration.ts';
import { dubboInvoke } from '../operations/dubbo-invoke.ts';
import { policyFor, type Policy } from '../pipeline/policy.ts';
import { orUndefined } from '../problem.ts';
import type { CallDocument } from './document.ts';
import { placeholdersIn } from './secrets.ts';

export interface Target {
  env: string;
  /** What becomes of a write there. Undefined for a read. */
  policy: Policy | undefined;
}

export function outlineOf(document: CallDocument, configuration: Configuration) {
  const { call } = document;
  const targets = configuration.names.flatMap((env): Target[] => {
    // One whose settings are wrong is offered, so that running the call can say what is wrong.
    const settings = orUndefined(() => configuration.environment(env));
    if (settings && !settings.dubbo) return [];
    const isWrite = call && settings && !dubboInvoke.isRead!(call, settings);
    return [{ env, policy: isWrite ? policyFor(settings, 'dubbo') : undefined }];
  });
  return {
    service: call?.service ?? '',
    method: call?.method ?? '',
    places: placeholdersIn(document).map(({ place }) => place),
    targets,
  };
}
