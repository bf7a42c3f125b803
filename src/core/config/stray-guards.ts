// A guard under a misspelt environment's name guards nothing, and the environment that it was meant for would run on.
import { t } from '@vscode/l10n';
import leven from 'leven';
import { Problem } from '../problem.ts';
import { listed } from '../text/suggest.ts';
import { parts, keysOffering } from './environment.ts';
import type { Layers } from './layers.ts';
import type { Setting } from './source.ts';

const NEAR = 2;

/** It goes by how the whole key ends, as the slip may be a dot in the wrong place. */
function mayTighten(wholeKey: string, value: string): boolean {
  if (/(readonly|data_masking)$/.test(wholeKey)) return !/^false$/i.test(value);
  if (/(sql|repair)$/.test(wholeKey)) return !/^true$/i.test(value);
  return /(mask_fields|read_methods|write_methods)$/.test(wholeKey);
}

const isAddress = (key: string) => parts.some((part) => part !== 'sql' && keysOffering[part].test(key));

/** Throws where a guard of an environment with no address may have been meant for `name`. */
export function rejectStrayGuards(name: string, environments: Map<string, Layers>): void {
  // A sole environment says itself that it has no address.
  if (environments.size === 1) return;
  for (const [other, layers] of environments) {
    const settings = layers.flatMap((layer) => [...layer]);
    const isGuard = ([key, { value }]: [string, Setting]) => mayTighten(other + key, value);
    const guard = settings.find(isGuard);
    if (other === name || !guard || settings.some(([key]) => isAddress(key))) continue;
    // One that has more than guards is more likely an environment whose address is commented out.
    if (!settings.every(isGuard) && leven(name.toLowerCase(), other.toLowerCase()) > NEAR) continue;
    const [key, { where }] = guard;
    const names = listed([...environments.keys()].filter((one) => one !== other));
    const next = t`Correct the name, give ${other} an address, or remove the line. The other environments are: ${names}.`;
    throw new Problem('config', t`${key} at ${where} is set for ${other}, which has no address.`, next);
  }
}
