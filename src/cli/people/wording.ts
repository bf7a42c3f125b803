// The core's messages speak to a model, of tools and their arguments. A person at a terminal has commands and flags.
// Messages are reworded before their values are put in, so a Dubbo method named healthCheck keeps its name.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { config, t } from '@vscode/l10n';
import { language, packageFolder } from '../locale.ts';
import { repairNames } from './repair-names.ts';

const repairCommands = Object.entries(repairNames).map(([tool, word]) => [tool, `txlens repair ${word}`] as const);

const replacing = (terms: Map<string, string>) => {
  const form = new RegExp(`\\b(${[...terms.keys()].join('|')})\\b`, 'g');
  return (text: string) => text.replace(form, (term) => terms.get(term)!);
};

/** These names reach a message as values. */
export const nameValues = replacing(new Map([...repairCommands, ['timeStart', '--since'], ['timeEnd', '--until']]));

const nameCommands = replacing(
  new Map([
    ...repairCommands,
    ['healthCheck', 'txlens health'],
    ['diagnoseTransaction', 'txlens diagnose'],
    ['analyzeUndoLog', 'txlens diagnose --undo'],
    ['queryGlobalLock', 'txlens locks'],
    ['getAbnormalSessions', 'txlens transactions --abnormal'],
    ['force: true', '--force'],
  ]),
);

export const reword = (message: string) =>
  nameCommands(message)
    .replace(/\bCall(?= txlens| again)/g, 'Run')
    .replace(/\bcall(?= txlens| again)/g, 'run')
    .replace(/\b([Rr]un) again/g, '$1 it again')
    .replace(/调用(?= txlens)|(?<=重新|再次)调用/g, '运行');

/** Messages that need other words altogether, by their English. */
export function rewritten(): Record<string, string> {
  const value = '{0}';
  const again = t`Call again if it is still wanted.`;
  return {
    'Pass env, or set active.env. Choose from: {0}.': t`Pass --env, or set active.env. Choose from: ${value}.`,
    'Pass cluster with one of these: {0}.': t`Pass --cluster with one of these: ${value}.`,
    'Set {0}, or pass another env.': t`Set ${value}, or pass another --env.`,
    'Pass args as a JSON array that fits: {0}.': t`Give arguments that fit: ${value}.`,
    'pk needs its table.': t`--pk needs --table.`,
    'Give host:port:id, or a bare transaction or branch id. A log line goes in text.': t`Give host:port:id, or a bare transaction or branch id.`,
    'Give xid, or table and pk, or a Seata log line as text. With none of them, call healthCheck.': t`Give an xid, a Seata log line, or --table and --pk. With none of them, run txlens health.`,
    'If that is what the user wants, call again with force: true.': t`If that is what you want, add --force.`,
    'Waiting for the user to answer on the approval page.': t`Waiting for your answer on the approval page.`,
    'The user did not approve this call. Nothing was sent.': t`It was not approved. Nothing was sent.`,
    'Ask the user what they want instead. No text can approve a call.': again,
    'Call again when the user is ready to click.': again,
    'Call again, so that the user sees it as it is now.': again,
    'Use a call that only reads. Only the user may change that setting.': t`Use another environment, or change that setting.`,
    'Ask the user for the real value, or look the record up by its id.': t`Write the real one.`,
    "The user can run this SQL in the coordinator's database, or let TxLens do so by setting {0}.": t`Run this SQL in the coordinator's database, or let TxLens do so by setting ${value}.`,
    'Remove {0}. Choose the environment and the provider with Run Elsewhere.': t`Remove ${value}, and use --env or --provider.`,
    'The user can run the call in VS Code or with txlens call in a terminal, or set BROWSER.': t`Run it in a terminal with no pipe or redirection, or set BROWSER.`,
  };
}

export function speakOfCommands(): void {
  const file = join(packageFolder, 'l10n', `bundle.l10n.${language}.json`);
  const translations = language === 'en' ? {} : (JSON.parse(readFileSync(file, 'utf8')) as Record<string, string>);
  const messages = { ...translations, ...rewritten() };
  config({ contents: new Proxy(messages, { get: (_, english: string) => reword(messages[english] ?? english) }) });
}
