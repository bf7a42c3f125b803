import { join } from 'node:path';
import { config } from '@vscode/l10n';

/** Every bundle lies directly in dist/. */
export const packageFolder = join(import.meta.dirname, '..');

const { LC_ALL, LC_MESSAGES, LANG } = process.env;
// Windows sets none of them. Elsewhere Intl only reads the same three, and is slow to start.
const systemLocale = () => (process.platform === 'win32' ? new Intl.Collator().resolvedOptions().locale : '');
export const language = /^zh/i.test(LC_ALL || LC_MESSAGES || LANG || systemLocale()) ? 'zh-cn' : 'en';

export function loadTranslations(): void {
  if (language !== 'en') config({ fsPath: join(packageFolder, 'l10n', `bundle.l10n.${language}.json`) });
}
