// From a row, a line of Java or nothing, to a call that is ready to edit.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { overloadsLike, writtenTypes } from '../../core/dubbo/java/types.ts';
import { methodName, parseKey } from '../../core/dubbo/service-key.ts';
import type { Variant } from '../../core/operations/dubbo-get-service-detail.ts';
import { messageOf, Problem } from '../../core/problem.ts';
import { switchEnvironment } from '../commands/switch-environment.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { subjectOf } from '../subject.ts';
import { joined } from '../views/node.ts';
import { openDraft } from './documents.ts';
import { pickService } from './service-search.ts';

/** Asks only where there is a choice. */
async function oneOf<T>(all: T[], options: vscode.QuickPickOptions, toItem: (one: T) => vscode.QuickPickItem) {
  if (all.length === 1) return all[0];
  const items = all.map((one) => ({ ...toItem(one), one }));
  return (await vscode.window.showQuickPick(items, options))?.one;
}

function variantItem({ key, providers }: Variant): vscode.QuickPickItem {
  const applications = new Set(providers.map(({ application }) => application));
  return { label: plain(key), description: plain(joined(...applications)) };
}

function typesFault(signature: string): string | undefined {
  try {
    return writtenTypes(signature) ? undefined : t`Put the types in parentheses.`;
  } catch (error) {
    return plain(messageOf(error));
  }
}

function askForTypes(method: string, title: string) {
  const name = methodName(method);
  const value = method.includes('(') ? method : `${name}()`;
  const example = `${name}(long, com.example.Query)`;
  return vscode.window.showInputBox({
    title,
    prompt: plain(t`The provider publishes no metadata. Give the parameter types in full, such as ${example}.`),
    value,
    valueSelection: [value.length - 1, value.length - 1],
    ignoreFocusOut: true,
    validateInput: typesFault,
  });
}

async function chooseMethod(
  { methods, typed }: Variant,
  wanted: string | undefined,
  searched: string[],
  title: string,
) {
  const rank = ({ name }: { name: string }) => Number(!searched.includes(name));
  const fitting = wanted ? overloadsLike(wanted, methods) : methods.toSorted((a, b) => rank(a) - rank(b));
  const chosen = await oneOf(fitting, { title, placeHolder: t`Choose the method` }, (method) => ({
    label: `$(symbol-method) ${plain(method.signature)}`,
    description: plain(joined(typed ? method.returns : t`types unknown`, method.notCallable)),
  }));
  return chosen && (typed ? chosen.signature : askForTypes(wanted ?? chosen.name, title));
}

export async function newCall({ engine, configuration }: Editor, given: unknown): Promise<void> {
  const subject = subjectOf('method', given);
  if (!configuration.current().active) await switchEnvironment(configuration, undefined);
  const env = configuration.current().active;
  if (!env) return;
  const title = plain(t`Invoke on ${env}`);
  const found = subject ? { ...subject, matchingMethods: [] } : await pickService(engine.run, title);
  if (!found) return;
  const { service, matchingMethods } = found;

  const { variants, incomplete } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title },
    () => engine.run('dubboGetServiceDetail', { service, method: subject?.method }),
  );
  if (incomplete.length > 0) void vscode.window.showWarningMessage(plain(t`Incomplete: ${incomplete.join(' ')}`));
  // A row's key is whole even with no version. From Java source, the same words leave the version open.
  const isWhole = (subject && subject !== given) || parseKey(service).service !== service;
  const offering = variants.filter(({ methods }) => methods.length > 0);
  if (offering.length === 0) {
    throw new Problem(
      'not-found',
      t`No method of ${service} is known.`,
      t`Restart the provider, which writes it again.`,
    );
  }
  const variant =
    offering.find(({ key }) => isWhole && key === service) ??
    (await oneOf(offering, { title, placeHolder: t`Choose the group and version` }, variantItem));
  const method = variant && (await chooseMethod(variant, subject?.method, matchingMethods, title));
  if (!method) return;
  const call = { service: variant.key, method };
  await openDraft(call, await engine.call('draftCall', call));
}
