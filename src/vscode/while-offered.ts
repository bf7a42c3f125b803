import * as vscode from 'vscode';
import type { Part } from '../core/config/environment.ts';
import type { LiveConfiguration } from '../core/config/live-configuration.ts';
import { withConfiguration } from './settings.ts';

/** Keeps a feature registered for as long as some environment has this part. */
export function whileOffered(
  configuration: LiveConfiguration,
  part: Part,
  register: () => vscode.Disposable,
): vscode.Disposable {
  let registered: vscode.Disposable | undefined;
  function stop(): void {
    registered?.dispose();
    registered = undefined;
  }
  const following = withConfiguration(configuration, () => {
    if (configuration.current().offers(part)) registered ??= register();
    else stop();
  });
  return vscode.Disposable.from(following, new vscode.Disposable(stop));
}
