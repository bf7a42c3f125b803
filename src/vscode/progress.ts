import * as vscode from 'vscode';
import type { CallOptions } from '../worker/calls.ts';
import type { Progress } from '../worker/tools.ts';

/** For work that may ask for a click. Until then progress stays in the status bar, as a toast would cover the page. */
export function withApprovalProgress<T>(title: string, work: (options: CallOptions<Progress>) => Promise<T>) {
  const cancel = new AbortController();
  let toast: vscode.Progress<{ message: string }> | undefined;
  function onNotice(notice: Progress): void {
    if (notice !== 'approved') return toast?.report(notice);
    const place = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(place, (progress, token) => {
      toast = progress;
      token.onCancellationRequested(() => cancel.abort());
      return done.catch(() => {});
    });
  }
  const done = work({ signal: cancel.signal, onNotice });
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => done);
}
