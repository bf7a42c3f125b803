import { t } from '@vscode/l10n';
import { serviceKey } from '../../core/operations/dubbo-arguments.ts';
import { dubboGetServiceDetail, type Variant } from '../../core/operations/dubbo-get-service-detail.ts';
import { showKey } from '../../core/dubbo/service-key.ts';
import { indented, paint, prose, sections, table, type Lines } from './layout.ts';
import { showIncomplete, showNext } from './notes.ts';
import type { Session, Work } from './run.ts';

const showProviders = ({ key, providers }: Variant): Lines => [
  paint('heading', key),
  ...table(
    providers,
    [
      [t`Provider`, (row) => row.url],
      [t`Application`, (row) => row.application],
      ['Dubbo', (row) => row.release],
      [t`Tag`, (row) => row.tags.join(',')],
      [t`Not callable`, ({ notCallable }) => notCallable && { text: notCallable, tone: 'warn' }],
    ],
    2,
  ),
];

function showMembers({ typed, methods, classes }: Variant): string {
  const signatures = table(
    methods,
    [
      [t`Method`, (row) => row.signature],
      [t`Returns`, (row) => row.returns],
      [t`Not callable`, ({ notCallable }) => notCallable && { text: notCallable, tone: 'warn' }],
    ],
    2,
  );
  const declarations = classes.flatMap(({ name, fields, constants }) => [
    `  ${paint('heading', constants.length > 0 ? `enum ${name}` : name)}`,
    prose([...constants, ...fields.map((field) => `${field.type} ${field.name}`)].join(', '), { lead: '    ' }),
  ]);
  const untyped = t`The provider publishes no metadata. Give the parameter types in full, such as ${'find(long)'}.`;
  return sections([...signatures, !typed && prose(untyped, { lead: '  ', style: 'warn' })], declarations);
}

/** A long's sample is in quotes for a JSON client's sake, and a shell needs none. */
const asWord = (sample: unknown) => (sample === '0' ? sample : JSON.stringify(sample));

/** Of those that can be called, the one that needs the least. A provider with a tag serves no call without it. */
function easiestOf(variants: Variant[]) {
  const ways = variants.flatMap((variant) =>
    variant.providers.flatMap(({ tags, notCallable }) => (notCallable ? [] : { ...variant, tag: tags[0] })),
  );
  return ways.find(({ tag, group }) => !tag && !group) ?? ways.find(({ tag }) => !tag) ?? ways[0];
}

function showCalls(session: Session, alike: Variant[]): Lines {
  const easiest = easiestOf(alike);
  if (!easiest) return [];
  const { key, methods, tag } = easiest;
  const [first, ...others] = methods.flatMap(({ name, signature, args, notCallable }) =>
    args && !notCallable
      ? session.command('invoke', [key, methods.length > 1 ? signature : name, ...args.map(asWord)], { tag })
      : [],
  );
  return first ? [...showNext(t`To call it, edit the values:`, first), ...others.map((line) => indented(line))] : [];
}

export const describe: Work<{ version?: string; group?: string }> = async (session, { version, group }, words) => {
  const [name = '', method] = words;
  const service = showKey(serviceKey({ service: name, version, group }));
  const detail = await session.perform(dubboGetServiceDetail, { service, method });
  // Versions often have the same signatures, which are then written once.
  const blocks = () =>
    [...Map.groupBy(detail.variants, showMembers)].flatMap(([members, alike]) => [
      ...alike.map(showProviders),
      [members],
      showCalls(session, alike),
    ]);
  return {
    value: detail,
    text: () => session.labelled(sections(...blocks(), showIncomplete(detail.incomplete))),
    isPartial: detail.incomplete.length > 0,
  };
};
