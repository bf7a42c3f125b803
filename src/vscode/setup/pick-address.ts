// The first step of Add Environment: what the workspace suggests, and a box to type in. It connects to nothing.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { orUndefined, toProblem } from '../../core/problem.ts';
import { readAddress } from '../../core/setup/address.ts';
import { kindName, type Draft, type Kind } from '../../core/setup/draft.ts';
import type { Suggestion, Suggestions } from '../../core/setup/suggestions.ts';
import { alsoTried, FILE_NAMES, MOST_FILES, toDrafts, UNREAD_FOLDERS } from '../../core/setup/workspace.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { askAddress, staying } from './prompts.ts';

export interface Picked {
  /** For each address, what it may be. */
  addresses: Draft[][];
  name?: string | undefined;
}

interface Item extends vscode.QuickPickItem {
  accept?: (typed: string) => Promise<Picked | undefined>;
}

const icons = {
  seata: 'server',
  registry: 'symbol-interface',
  admin: 'globe',
  database: 'database',
  store: 'database',
};

export const examples: Record<Kind, string> = {
  seata: 'http://127.0.0.1:7091',
  registry: 'zookeeper://127.0.0.1:2181',
  admin: 'http://127.0.0.1:8080',
  database: 'jdbc:mysql://127.0.0.1:3306/stock',
  store: 'jdbc:mysql://127.0.0.1:3306/seata',
};

const separator = (label: string): Item => ({ label: plain(label), kind: vscode.QuickPickItemKind.Separator });
const asPicked = (drafts: Draft[] | undefined) => drafts && { addresses: [drafts] };

async function fromWorkspace({ engine }: Editor, token: vscode.CancellationToken): Promise<Suggestions> {
  if (!vscode.workspace.isTrusted)
    return { groups: [], skipped: [t`This workspace is not trusted, so its files are not read.`] };
  const unread = `{${UNREAD_FOLDERS.map((folder) => `**/${folder}/**`).join(',')}}`;
  const found = await vscode.workspace.findFiles(`**/${FILE_NAMES}`, unread, MOST_FILES + 1, token);
  const files = found.flatMap((uri) => {
    const root = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
    return root && uri.scheme === 'file' ? { root, path: uri.fsPath } : [];
  });
  const { groups, skipped } = await engine.call('suggestAddresses', files.slice(0, MOST_FILES));
  const cut = found.length > MOST_FILES ? [t`Only ${MOST_FILES} configuration files were read.`] : [];
  return { groups, skipped: [...cut, ...skipped] };
}

function groupItems({ name, suggestions }: Suggestions['groups'][number]): Item[] {
  const accepting = (chosen: Suggestion[]) => async () => {
    const addresses: Draft[][] = [];
    for (const suggestion of chosen) {
      const drafts = await toDrafts(suggestion, askAddress);
      if (!drafts) return undefined;
      addresses.push(drafts);
    }
    return { addresses, name };
  };
  const items = suggestions.map((suggestion): Item => {
    const { kind, address, files, fault } = suggestion;
    return {
      label: `$(${fault ? 'edit' : icons[kind]}) ${plain(kind === 'registry' || fault ? address : address.split('?')[0]!)}`,
      description: plain([kindName(kind), ...alsoTried(suggestion)].join(' · ')),
      detail: plain([fault, files[0], files.length > 1 && t`And ${files.length - 1} more.`].filter(Boolean).join(' ')),
      accept: accepting([suggestion]),
    };
  });
  // An environment has room for several databases, and for one of everything else.
  const single = suggestions.flatMap(({ kind }) => (kind === 'database' ? [] : kind === 'admin' ? 'registry' : kind));
  const fitTogether = suggestions.length > 1 && new Set(single).size === single.length;
  const label = name ? t`All ${suggestions.length} addresses of ${name}` : t`All ${suggestions.length} addresses below`;
  const all = fitTogether ? [{ label: `$(check-all) ${plain(label)}`, accept: accepting(suggestions) }] : [];
  return [separator(name ? t`this workspace: ${name}` : t`this workspace`), ...all, ...items];
}

export async function pickAddress(editor: Editor): Promise<Picked | undefined> {
  const typing: Item = {
    label: `$(plug) ${t`Use the address that I type or paste`}`,
    alwaysShow: true,
    accept: async (typed) =>
      asPicked(orUndefined(() => readAddress(typed)) ?? (await askAddress(typed || examples.seata, undefined))),
  };
  const kinds = (Object.entries(examples) as [Kind, string][]).map(([kind, example]): Item => ({
    label: `$(${icons[kind]}) ${kindName(kind)}`,
    description: kind === 'registry' ? `${example}, nacos://…, dubbo://…, tri://…` : example,
    accept: async () => asPicked(await askAddress(example, kind)),
  }));
  const picker = Object.assign(vscode.window.createQuickPick<Item>(), {
    ...staying(t`Add Environment`),
    placeholder: t`An address of Seata, a Dubbo registry, dubbo-admin or a database`,
    items: [typing],
    busy: true,
  });
  const search = new vscode.CancellationTokenSource();
  const chosen = new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0]?.accept && resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  });
  picker.show();
  void fromWorkspace(editor, search.token)
    .catch((error: unknown) => ({ groups: [], skipped: [toProblem(error).message] }))
    .then(({ groups, skipped }) => {
      if (search.token.isCancellationRequested) return;
      const notes = skipped.map((note) => ({ label: `$(warning) ${t`Not read`}`, detail: plain(note) }));
      picker.items = [typing, ...groups.flatMap(groupItems), ...notes, separator(t`start from an example`), ...kinds];
      picker.busy = false;
    });

  const item = await chosen;
  const typed = picker.value;
  search.cancel();
  picker.dispose();
  return item?.accept?.(typed);
}
