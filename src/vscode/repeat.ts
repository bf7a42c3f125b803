import * as vscode from 'vscode';
import { userValue } from './settings.ts';

export const USUAL_SECONDS = 10;
const MOST_SECONDS = 3600;

/** Zero turns the views' own refreshes off. */
export function refreshSeconds(): number {
  const given = userValue('refreshSeconds');
  return typeof given === 'number' && given >= 0 ? Math.min(Math.ceil(given), MOST_SECONDS) : USUAL_SECONDS;
}

/** The pause begins when the work ends, so a slow server is never asked twice at once. */
export function repeat(seconds: number, work: () => Promise<void>): vscode.Disposable {
  let isOver = false;
  const timer = setTimeout(() => void work().finally(() => isOver || timer.refresh()), seconds * 1000);
  return new vscode.Disposable(() => {
    isOver = true;
    clearTimeout(timer);
  });
}
