import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { xidsIn } from '../../core/diagnosis/clue.ts';

export const linkTerminals = () =>
  vscode.window.registerTerminalLinkProvider({
    provideTerminalLinks: ({ line }) =>
      xidsIn(line).map(({ xid, start }) => ({
        xid,
        startIndex: start,
        length: xid.length,
        tooltip: t`Diagnose with TxLens`,
      })),
    handleTerminalLink: ({ xid }: vscode.TerminalLink & { xid: string }) =>
      void vscode.commands.executeCommand('txlens.diagnose', { xid }),
  });
