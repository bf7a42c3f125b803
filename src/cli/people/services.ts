import { t } from '@vscode/l10n';
import { dubboListServices } from '../../core/operations/dubbo-list-services.ts';
import { prose, sections, table } from './layout.ts';
import { showExtent, showNext, totalOf } from './notes.ts';
import type { Work } from './run.ts';

const METHODS_SHOWN = 5;

const fewOf = (names: string[]) =>
  names.slice(0, METHODS_SHOWN).join(' ') + (names.length > METHODS_SHOWN ? ` (+${names.length - METHODS_SHOWN})` : '');

export const services: Work<{ page?: number }> = async (session, options, words) => {
  const page = await session.perform(dubboListServices, { keyword: words.join(' '), pageNum: options.page });
  const [first] = page.services;
  const text = () =>
    sections(
      [prose(session.labelled(t`Services at ${page.registry}: ${totalOf(page)}.`))],
      table(page.services, [
        [t`Service`, (row) => row.service],
        [t`Providers`, (row) => row.providers],
        [t`Application`, (row) => row.applications.join(' ')],
        [t`Group/*:version`, ({ service, keys }) => keys.map((key) => key.replace(service, '*')).join(' ')],
        [t`Matching methods`, (row) => fewOf(row.matchingMethods)],
      ]),
      showExtent(page),
      first ? showNext(t`To see a service's methods:`, session.command('describe', [first.service])) : [],
    );
  return { value: page, text, isPartial: page.incomplete.length > 0 };
};
