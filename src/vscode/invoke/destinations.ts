// Where a call runs. Only the person chooses that, never the file.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Target } from '../../core/calls/outline.ts';
import { activeFirst } from '../active-first.ts';
import type { Engine } from '../engine.ts';
import { plain } from '../labels.ts';
import { joined } from '../views/node.ts';

export function effectOn({ policy }: Target): string | undefined {
  if (policy === 'ask') return t`a write, after your approval`;
  if (policy === 'run') return t`a write, sent at once`;
  return policy && t`a write, which is refused there`;
}

export async function pickEnvironment(targets: Target[], active: string | undefined, placeHolder: string) {
  const items = activeFirst(targets, active).map((target) => ({
    env: target.env,
    label: plain(target.env),
    description: joined(target.env === active && t`active`, effectOn(target)),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.env;
}

/** Among the registered ones. Undefined if the user gives up. */
export async function pickProvider(engine: Engine, env: string, service: string) {
  const { variants } = await engine.run('dubboGetServiceDetail', { service, env });
  const { providers } = variants.find(({ key }) => key === service) ?? variants[0]!;
  const items = providers
    .filter(({ notCallable }) => !notCallable)
    .map(({ url, application, tags }) => ({
      provider: url,
      label: plain(url),
      description: plain(joined(application, tags.length > 0 && t`tag ${tags.join(', ')}`)),
    }));
  const any = { provider: undefined, label: t`Any provider` };
  if (items.length < 2) return any;
  return vscode.window.showQuickPick([any, ...items], { placeHolder: plain(t`Choose the provider on ${env}`) });
}
