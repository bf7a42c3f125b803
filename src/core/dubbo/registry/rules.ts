// Operators take a provider out of service, or give it a tag, with a rule. It stays registered as it was.
import { t } from '@vscode/l10n';
import { attempt, isProblem, orUndefined } from '../../problem.ts';
import type { Found } from '../backend.ts';
import { orGap } from '../gaps.ts';
import type { Provider } from './provider.ts';
import { parsedOnce } from './remembered.ts';
import type { Rule } from './rule-matching.ts';
import type { Metadata, Naming } from './stores.ts';

const parseRule = parsedOnce(async (text) => {
  const [{ parse }, { ruleSchema }] = await Promise.all([import('yaml'), import('./rule-matching.ts')]);
  return orUndefined(() => ruleSchema.parse(parse(text, { schema: 'failsafe', logLevel: 'error' })));
});

/** Gives the providers as the rules leave them. */
export async function applyRules(
  naming: Naming,
  metadata: Metadata,
  service: string,
  providers: Provider[],
): Promise<Found<Provider[]>> {
  const incomplete: string[] = [];
  const keysOf = ({ application, version = '', group = '' }: Provider) => [
    `${service}:${version}:${group}.configurators`,
    ...(application ? [`${application}.configurators`, `${application}.tag-router`] : []),
  ];
  const rules = new Map<string, Rule>();
  async function read(key: string): Promise<void> {
    const text = await attempt(metadata.rule(key));
    if (!text) return;
    const parsed = isProblem(text) ? undefined : await parseRule(key, text);
    if (!parsed)
      incomplete.push(isProblem(text) ? text.message : t`The rule ${key} cannot be read, and is not applied.`);
    else if (parsed.enabled !== 'false') rules.set(key, parsed);
  }
  const [overrides] = await Promise.all([
    orGap(naming.overrides?.(service), incomplete),
    Promise.all([...new Set(providers.flatMap(keysOf))].map(read)),
  ]);
  if (rules.size + overrides.length === 0) return { found: providers, incomplete };

  const { isDisabledBy, isDisabledByUrl, tagsFrom } = await import('./rule-matching.ts');
  const found = providers.map((provider) => {
    const own = keysOf(provider).flatMap((key) => rules.get(key) ?? []);
    return {
      ...provider,
      tags: [...new Set([...provider.tags, ...own.flatMap((one) => tagsFrom(one, provider))])],
      disabled:
        provider.disabled ||
        own.some((one) => isDisabledBy(one, service, provider)) ||
        overrides.some((url) => isDisabledByUrl(url, provider)),
    };
  });
  return { found, incomplete };
}
