import { t } from '@vscode/l10n';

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
