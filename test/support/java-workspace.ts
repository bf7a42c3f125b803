import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { JavaWorkspace } from '../../src/core/source/workspace.ts';
import { scratchFolder } from './core.ts';

/** A folder with these files, and the questions that the editor asks about it. */
export function javaWorkspace(files: Record<string, string | Uint8Array>) {
  const folder = scratchFolder();
  function write(path: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  for (const [path, content] of Object.entries(files)) write(path, content);
  const workspace = new JavaWorkspace();
  const sources = () => ({ folders: [folder], since: Date.now() });
  return {
    folder,
    write,
    origins: (name: string, unsaved = {}) => workspace.origins({ ...sources(), name, unsaved }),
    lenses: async (text: string) => {
      const found = await workspace.serviceMethods({ ...sources(), text });
      return found.map(({ service, method }) => `${service} ${method}`);
    },
    methodAt: (text: string, line: number) => workspace.methodAt({ ...sources(), text, line }),
  };
}
