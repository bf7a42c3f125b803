import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { MAX_SOURCE, scanFolders, type Scan } from './files.ts';
import { methodAt, serviceMethods } from './invokable.ts';
import { Project } from './project.ts';
import { loadJavaReader } from './read-java.ts';
import { findOrigins } from './transactions.ts';

export interface Sources {
  folders: string[];
  /** A scan that began after this time, in milliseconds, is recent enough. */
  since: number;
}

/** Answers questions about a workspace's Java, and remembers what it has read. */
export class JavaWorkspace {
  #last: { folders: string; began: number; scan: Promise<Scan> } | undefined;

  async #open({ folders, since }: Sources, unsaved?: Record<string, string>) {
    const last = this.#last;
    if (!last || last.began <= since || last.folders !== folders.join()) {
      const scan = Promise.resolve(last?.scan).then((before) => scanFolders(folders, before));
      this.#last = { folders: folders.join(), began: Date.now(), scan };
    }
    const [scan, read] = await Promise.all([this.#last!.scan, loadJavaReader()]);
    return { read, project: new Project(scan, read, unsaved) };
  }

  async #openWith(sources: Sources, text: string) {
    if (text.length > MAX_SOURCE) {
      throw new Problem('limit', t`This Java file is larger than 2 MB.`, t`Call the method from the Services view.`);
    }
    const { read, project } = await this.#open(sources);
    return [project, read(text)] as const;
  }

  async origins({ name, unsaved, ...sources }: Sources & { name: string; unsaved: Record<string, string> }) {
    const { project } = await this.#open(sources, unsaved);
    return findOrigins(project, name);
  }

  async serviceMethods({ text, ...sources }: Sources & { text: string }) {
    return serviceMethods(...(await this.#openWith(sources, text)));
  }

  async methodAt({ text, line, ...sources }: Sources & { text: string; line: number }) {
    return methodAt(...(await this.#openWith(sources, text)), line);
  }
}
