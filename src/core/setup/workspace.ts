// Which files of a workspace may suggest addresses, and what accepting a suggestion means.
import { t } from '@vscode/l10n';
import type { Draft, Kind } from './draft.ts';
import type { Suggestion } from './suggestions.ts';

export const FILE_NAMES =
  '{application*.yml,application*.yaml,application*.properties,bootstrap*.yml,bootstrap*.yaml,bootstrap*.properties,dubbo.properties,config.properties}';
export const UNREAD_FOLDERS = ['node_modules', 'target', 'build', 'bin/main', '.git', 'src/test'];
export const MOST_FILES = 500;

/** Every other server that accepting it may contact. */
export const alsoTried = ({ fallbacks, more }: Suggestion) =>
  [...fallbacks, more?.metadata_report ?? []].flat().map((other) => t`also tries ${other}`);

/** `edit` lets the user complete an address that has a fault. */
export async function toDrafts(
  { address, fallbacks, fault, kind, more, username, password }: Suggestion,
  edit: (address: string, kind: Kind) => Promise<Draft[] | undefined>,
) {
  const drafts = fault
    ? await edit(address, kind)
    : [address, ...fallbacks].map((one): Draft => ({ kind, address: one }));
  return drafts?.map((draft) => ({
    ...draft,
    more: draft.kind === kind ? more : undefined,
    username: draft.username ?? username,
    password: draft.password ?? password,
  }));
}
