// The questions of txlens init.
import { t } from '@vscode/l10n';
import type { Configuration } from '../../core/config/configuration.ts';
import { Problem } from '../../core/problem.ts';
import { nameForm } from '../../core/setup/draft.ts';
import { toDrafts } from '../../core/setup/workspace.ts';
import { listed } from '../../core/text/suggest.ts';
import type { Collector } from './collector.ts';
import { readGiven } from './given.ts';
import { editAddress } from './guides.ts';
import { showSuggestions } from './suggest.ts';
import { numbered, say, type Terminal } from './terminal.ts';

/** The text is not quoted: it may be an address with its password. */
export function readName(typed: string): string {
  if (nameForm.test(typed)) return typed;
  throw new Problem('usage', t`An environment's name comes first, such as test.`, t`Use letters, digits, - and _.`);
}

export function askName(terminal: Terminal, { names }: Configuration): Promise<string> {
  if (names.length > 0) say(t`Give a new name, or one of these to add to it: ${listed(names)}.`);
  const usual = names.length === 0 ? 'dev' : '';
  const question = t`A name for the environment, such as test or prod` + (usual ? ` [${usual}]:` : ':');
  return terminal.askFor(question, (typed) => readName(typed || usual));
}

export async function askAddresses(terminal: Terminal, collector: Collector): Promise<void> {
  const suggestions = showSuggestions();
  say(
    '',
    t`Type or paste one address at a time: Seata's console, a Dubbo registry, dubbo-admin, a JDBC URL or a log's path.`,
    t`For example: ${'127.0.0.1:7091, zookeeper://127.0.0.1:2181, jdbc:mysql://127.0.0.1:3306/stock'}`,
  );
  if (suggestions.length > 0) say(t`Or give numbers from the list, such as 1 2.`);

  function read(typed: string) {
    if (!/^[\d\s,]*$/.test(typed.normalize('NFKC'))) return { given: readGiven(typed) };
    if (typed && suggestions.length === 0)
      throw new Problem('usage', t`This is not an address that TxLens knows.`, t`Give its host too.`);
    return { chosen: typed.match(/[^\s,，]+/g)?.map((number) => numbered(suggestions, number)) };
  }
  for (;;) {
    say('');
    const { given, chosen } = await terminal.askFor(t`Address (Enter to finish):`, read);
    if (!given && !chosen) return;
    if (given) await collector.addTyped(given, terminal);
    for (const suggestion of chosen ?? []) {
      const drafts = await toDrafts(suggestion, (address, kind) => editAddress(terminal, address, kind));
      if (drafts) await collector.add(drafts);
    }
  }
}

/** A guard that is on already is never asked about. */
export async function askReadonly(terminal: Terminal, configuration: Configuration, name: string): Promise<boolean> {
  if (configuration.layersOf(name).some((layer) => layer.get('readonly')?.value.toLowerCase() === 'true')) return false;
  say(t`Read-only refuses repairs and Dubbo writes. Otherwise each waits for your approval.`);
  return terminal.confirm(t`Is ${name} read-only?`, /pro?d|生产/i.test(name));
}
