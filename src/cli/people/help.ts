// Commander's own words, in the user's language.
import { t } from '@vscode/l10n';
import { Help, type Command } from 'commander';
import { visible } from '../../core/text/data.ts';

const titles = (): Record<string, string> => ({
  'Usage:': t`Usage:`,
  'Arguments:': t`Arguments:`,
  'Options:': t`Options:`,
  'Global Options:': t`Global Options:`,
  'Commands:': t`Commands:`,
});

const errors: [RegExp, (...parts: string[]) => string][] = [
  [/^error: unknown command '(.*)'$/m, (name) => t`error: unknown command '${name}'`],
  [/^error: unknown option '(.*)'$/m, (flag) => t`error: unknown option '${flag}'`],
  [/^error: missing required argument '(.*)'$/m, (name) => t`error: missing required argument '${name}'`],
  [/^error: required option '(.*)' not specified$/m, (flag) => t`error: option '${flag}' is required`],
  [/^error: option '(.*)' argument missing$/m, (flag) => t`error: option '${flag}' needs a value`],
  [
    /^error: option '(.*?)' argument '(.*)' is invalid\. /m,
    (flag, value) => t`error: option '${flag}' does not take '${value}'. `,
  ],
  [
    /^error: option '(.*)' cannot be used with option '(.*)'$/m,
    (one, other) => t`error: option '${one}' cannot be used with option '${other}'`,
  ],
  [
    /^error: command-argument value '(.*)' is invalid for argument '(.*?)'\. /m,
    (value, name) => t`error: argument '${name}' does not take '${value}'. `,
  ],
  [/^error: too many arguments.*? got \d+: (.*)\.$/m, (given) => t`error: too many arguments: ${given}`],
  [/^\(Did you mean (?:one of )?(.*)\?\)$/m, (names) => t`Did you mean ${names}?`],
];

const translated = (message: string) =>
  errors.reduce((text, [form, say]) => text.replace(form, (_whole, ...parts: string[]) => say(...parts)), message);

/** Commands that are added afterwards inherit this. */
export function localize(program: Command): Command {
  return program
    .helpOption('-h, --help', t`show this help`)
    .configureOutput({ outputError: (message, write) => write(visible(translated(message))) })
    .configureHelp({
      showGlobalOptions: true,
      styleTitle: (title) => titles()[title] ?? title,
      subcommandTerm: (command) => command.name(),
      optionDescription: (option) =>
        new Help()
          .optionDescription(option)
          .replace(/\(default: (.*)\)$/, (_, value: string) => t`(default: ${value})`),
    });
}
