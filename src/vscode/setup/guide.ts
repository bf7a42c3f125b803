// The editor's boxes and dialogs for testing an address.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { kindName, withLoginOf } from '../../core/setup/draft.ts';
import type { Guide } from '../../core/setup/verify.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { tryEntry } from './entries.ts';
import { askAddress, askLogin, explain, staying } from './prompts.ts';

export const guideIn = (editor: Editor, env: string | undefined): Guide => ({
  test: (entry) => tryEntry(editor, entry, env),
  askLogin: (before, asksName) => askLogin(before.address.split('?')[0]!, before, { asksName }),
  explain,

  askAddress: async (before, kind) =>
    (await askAddress(before.address, kind))?.map((draft) => withLoginOf(before, draft)),

  async askKind(drafts) {
    const choices = drafts.map((draft) => ({ draft, label: kindName(draft.kind) }));
    const placeHolder = plain(t`What is at ${drafts[0]!.address}?`);
    return (await vscode.window.showQuickPick(choices, { ...staying(t`Add Environment`), placeHolder }))?.draft;
  },

  async choosesSignOn({ address }) {
    const ways = [
      { label: t`User name and password`, isSignOn: false },
      {
        label: t`Single sign-on`,
        detail: t`Copy the login from your browser, with a snippet or Copy as cURL`,
        isSignOn: true,
      },
    ];
    return (await vscode.window.showQuickPick(ways, staying(t`Log in to ${address}`)))?.isSignOn;
  },
});
