import { t } from '@vscode/l10n';
import { oneLine } from '../core/text/data.ts';

/** Text from a server or a file, for a label. The editor would draw $(name) in it as an icon, and in a
 * notification [words](command:…) as a link. */
export const plain = (text: string) => oneLine(text).replace(/([$\]])\(/g, '$1\u2009(');

/** How a write or a repair ended, in the display language. A rarer kind of error keeps its code. */
export function outcomeWord(outcome: string): string {
  const words = {
    done: t`done`,
    retrying: t`retrying`,
    failed: t`failed`,
    unknown: t`unknown`,
    partial: t`partial`,
    'not-sent': t`not sent`,
    refused: t`refused`,
    cancelled: t`cancelled`,
    approved: t`approved`,
    'key-given': t`key given`,
    timeout: t`timeout`,
    exception: t`exception`,
  };
  return new Map(Object.entries(words)).get(outcome) ?? outcome;
}
