import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { isRecord } from '../text/json.ts';
import type { Setting, Source } from './source.ts';

/** The user's own values of txlens.environments and txlens.activeEnvironment. */
export interface EditorSettings {
  environments: unknown;
  active: unknown;
}

/** Turns the editor's settings into the keys of config.properties. Keys may be dotted or nested. */
export function fromEditorSettings({ environments, active }: EditorSettings): Source {
  const name = 'txlens.environments';
  const settings = new Map<string, Setting>();

  function add(path: string, value: unknown): void {
    if (isRecord(value)) {
      for (const [key, inner] of Object.entries(value)) add(`${path}.${key}`, inner);
    } else if (value !== null) {
      const text = [value].flat().map((part) => (typeof part === 'string' ? part.trim() : JSON.stringify(part)));
      settings.set(`env${path}`, { value: text.join(','), where: name + path });
    }
  }

  if (typeof active === 'string' && active.trim()) {
    settings.set('active.env', { value: active.trim(), where: 'txlens.activeEnvironment' });
  }
  if (environments !== undefined && !(isRecord(environments) && Object.values(environments).every(isRecord))) {
    const example = '{"test": {"seata.url": "http://127.0.0.1:7091"}}';
    const problem = new Problem('config', t`${name} must map each name to its settings.`, t`For example: ${example}`);
    return { settings, problem };
  }
  add('', environments ?? {});
  return { settings };
}
