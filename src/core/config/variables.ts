// ${NAME} and ${NAME:default} in a setting's value.
import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import type { Setting } from './source.ts';

const variable = /\$\{([A-Za-z_]\w*)(?::([^}]*))?\}/g;

export const variablesIn = ({ value, isLiteral }: Setting) =>
  isLiteral
    ? []
    : Array.from(value.matchAll(variable), ([, name, fallback]) => ({
        name: name!,
        hasDefault: fallback !== undefined,
      }));

export function expandVariables({ value, where, isLiteral }: Setting): string {
  if (isLiteral) return value;
  return value.replace(variable, (_, name: string, fallback: string | undefined) => {
    const found = process.env[name] ?? fallback;
    if (found !== undefined) return found;
    const cause = t`${where} uses the variable ${name}, which is not set.`;
    throw new Problem('config', cause, t`Set it where TxLens or the editor starts, or write the value itself.`);
  });
}
