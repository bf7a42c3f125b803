import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Problem } from '../../core/problem.ts';
import { isRecord } from '../../core/text/json.ts';
import type { Mode } from '../../pages/incident/body.ts';
import type { Question } from '../../worker/incidents.ts';
import { registerCommands, type Editor } from '../editor.ts';
import { subjectOf } from '../subject.ts';
import { IncidentPanel } from './panel.ts';

async function askForClue(): Promise<Question | undefined> {
  const given = await vscode.window.showInputBox({
    prompt: t`An xid, a branch id, a locked row as table:key, or a line of a log`,
    placeHolder: '10.0.0.7:8091:5576000000000000712',
    ignoreFocusOut: true,
  });
  const text = given?.normalize('NFKC').trim();
  const [, table, pk] = /^(?!(?:xid|branch_?id)\b)([\p{L}_][\p{L}\d_$.]*): ?([^\s:]+)$/iu.exec(text ?? '') ?? [];
  return table ? { table, pk } : text ? { text } : undefined;
}

/** From a row, a link or another command. A file is opened by a command of its own. */
function questionIn(given: unknown): Question | undefined {
  const source = subjectOf('transaction', given) ?? given;
  if (!isRecord(source)) return undefined;
  const { xid, table, pk, text, env, nameSpaceDetail } = source as Question;
  return xid || table || text ? { xid, table, pk, text, env, nameSpaceDetail } : undefined;
}

export function registerIncidentPages(editor: Editor): vscode.Disposable {
  const pages = new Map<string, IncidentPanel>();

  function open(question: Question, origin: Mode['origin']): Promise<void> {
    const { xid, table, pk, text, file, env } = question;
    const key = JSON.stringify([env, xid, table, pk, text, file]);
    let page = pages.get(key);
    if (page) page.panel.reveal();
    else {
      pages.set(key, (page = new IncidentPanel(editor, question, origin)));
      page.panel.onDidDispose(() => pages.delete(key));
    }
    return page.load();
  }

  const commands = registerCommands({
    async diagnose(given: unknown) {
      const question = questionIn(given) ?? (await askForClue());
      if (question) await open({ ...question, env: question.env ?? editor.configuration.current().active }, 'live');
    },
    async openEvidence(given: unknown) {
      const filters = { [t`Evidence file`]: ['json'] };
      const uri = given instanceof vscode.Uri ? given : (await vscode.window.showOpenDialog({ filters }))?.[0];
      if (uri && uri.scheme !== 'file') {
        const next = t`Copy it into the workspace, and open it there.`;
        throw new Problem('unsupported', t`${uri.path} is not a file on the machine that TxLens runs on.`, next);
      }
      if (uri) await open({ file: uri.fsPath }, 'file');
    },
    openSample: () => open({ file: editor.context.asAbsolutePath('media/sample.txlens.json') }, 'sample'),
  });
  return vscode.Disposable.from(commands, new vscode.Disposable(() => pages.forEach(({ panel }) => panel.dispose())));
}
