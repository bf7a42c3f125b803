// Addresses from the applications' configuration under the current folder. Nothing is contacted here.
import { readdirSync } from 'node:fs';
import { join, matchesGlob } from 'node:path';
import { t } from '@vscode/l10n';
import { codeOf } from '../../core/problem.ts';
import { kindName } from '../../core/setup/draft.ts';
import { suggestFrom, type Suggestion, type WorkspaceFile } from '../../core/setup/suggestions.ts';
import { alsoTried, FILE_NAMES, MOST_FILES, UNREAD_FOLDERS } from '../../core/setup/workspace.ts';
import { say } from './terminal.ts';

/** The current folder may be a home or a whole disk. */
const MOST_FOLDERS = 10_000;

const isUnread = (path: string) => UNREAD_FOLDERS.some((folder) => path.replaceAll('\\', '/').endsWith(`/${folder}`));

/** The nearest first. */
function findFiles(root: string): { files: WorkspaceFile[]; notes: string[] } {
  const [folders, files, notes]: [string[], WorkspaceFile[], string[]] = [[root], [], []];
  for (const [count, folder] of folders.entries()) {
    if (count >= MOST_FOLDERS || files.length >= MOST_FILES) {
      notes.push(t`This folder is too large to search in full. Run txlens init in a project's own folder.`);
      break;
    }
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) {
          if (!entry.name.startsWith('.') && !isUnread(path)) folders.push(path);
        } else if (/\.(ya?ml|properties)$/.test(entry.name) && matchesGlob(entry.name, FILE_NAMES)) {
          files.push({ root, path });
        }
      }
    } catch (error) {
      if (!/^E(ACCES|PERM)$/.test(codeOf(error))) notes.push(t`Cannot read ${folder} (${codeOf(error)}).`);
    }
  }
  return { files: files.slice(0, MOST_FILES), notes };
}

/** Lists them, and gives them in the order of their numbers. */
export function showSuggestions(): Suggestion[] {
  const { files, notes } = findFiles(process.cwd());
  const { groups, skipped } = suggestFrom(files);
  const shown: Suggestion[] = [];
  for (const { name, suggestions } of groups) {
    say('', name ? t`Found under this folder, for ${name}:` : t`Found under this folder:`);
    for (const one of suggestions) {
      const about = [kindName(one.kind), ...alsoTried(one), one.files[0], one.fault].filter(Boolean);
      say(`  ${shown.push(one)}) ${one.address}  (${about.join(' · ')})`);
    }
  }
  for (const note of [...notes, ...skipped]) say(note);
  return shown;
}
