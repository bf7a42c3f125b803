import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { simpleName } from '../../core/dubbo/java/types.ts';
import { toProblem } from '../../core/problem.ts';
import type { Run } from '../engine.ts';
import { plain } from '../labels.ts';
import { joined } from '../views/node.ts';

const TYPING_MS = 150;

interface Found {
  service: string;
  matchingMethods: string[];
}

type Item = vscode.QuickPickItem & { found?: Found };

const remark = (icon: string, label: string, detail = ''): Item => ({
  label: `$(${icon}) ${plain(label)}`,
  detail: plain(detail),
});

async function search(run: Run, keyword: string): Promise<Item[]> {
  try {
    const { services, total, incomplete } = await run('dubboListServices', { keyword });
    const found = services.map(({ service, applications, providers, matchingMethods }) => ({
      found: { service, matchingMethods },
      label: `$(symbol-interface) ${plain(simpleName(service))}`,
      description: plain(joined(providers === 0 && t`no provider`, applications.join(', '), service)),
      detail: plain(matchingMethods.join(', ')),
    }));
    return [
      ...found,
      ...(total === 0 ? [remark('info', keyword ? t`No service matches.` : t`No service is registered.`)] : []),
      ...(total > found.length ? [remark('ellipsis', t`${found.length} of ${total}. Type to narrow them.`)] : []),
      ...incomplete.map((gap) => remark('warning', t`Incomplete`, gap)),
    ];
  } catch (error) {
    const { message, next } = toProblem(error);
    return [remark('error', message, next)];
  }
}

/** The registry is searched as the user types, since it may hold thousands. */
export function pickService(run: Run, title: string): Promise<Found | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  Object.assign(picker, { title, placeholder: t`Search by interface, application or method` });
  let timer: NodeJS.Timeout | undefined;
  async function load(keyword: string): Promise<void> {
    const items = await search(run, keyword);
    if (picker.value !== keyword) return;
    picker.items = items.map((item) => ({ ...item, alwaysShow: true }));
    picker.busy = false;
  }
  function searchIn(delay: number): void {
    picker.busy = true;
    clearTimeout(timer);
    timer = setTimeout(() => void load(picker.value), delay);
  }
  return new Promise<Found | undefined>((resolve) => {
    picker.onDidChangeValue(() => searchIn(TYPING_MS));
    picker.onDidAccept(() => picker.selectedItems[0]?.found && resolve(picker.selectedItems[0].found));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
    searchIn(0);
  }).finally(() => {
    clearTimeout(timer);
    picker.dispose();
  });
}
