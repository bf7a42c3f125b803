// What Add Environment offers from a workspace. It reads files and connects to nothing.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { t } from '@vscode/l10n';
import { wrongEncoding } from '../config/properties.ts';
import { codeOf, isProblem, Problem } from '../problem.ts';
import { withoutCredentials } from '../text/redact.ts';
import { readAddress } from './address.ts';
import type { Credentials, Draft } from './draft.ts';
import { findInApplication, findInToolConfiguration, type Finding } from './findings.ts';
import { Application, isKnown, springDocuments, type SpringDocument } from './spring.ts';

export interface WorkspaceFile {
  /** The workspace folder that it is in. */
  root: string;
  path: string;
}

export interface Suggestion extends Credentials, Pick<Draft, 'kind' | 'more'> {
  /** With no login in it. */
  address: string;
  /** Others to try if that one does not answer. */
  fallbacks: string[];
  files: string[];
  /** Why the address must be edited first. */
  fault?: string;
}

export interface Suggestions {
  /** One for each Spring profile, or each environment of a tool. What holds with no profile has no name. */
  groups: { name: string | undefined; suggestions: Suggestion[] }[];
  /** Each file that could not be read, and why. */
  skipped: string[];
}

const MOST_MB = 1;

function readText({ root, path }: WorkspaceFile, shown: string): string {
  const real = realpathSync(path);
  // A link could bring in the user's own passwords, for a placeholder to put in another file's address.
  if (!real.startsWith(join(realpathSync(root), sep))) throw new Error(t`it links to a file outside the workspace`);
  if (statSync(real).size > MOST_MB * 2 ** 20) throw new Error(t`it is over ${MOST_MB} MB`);
  const text = new TextDecoder().decode(readFileSync(real)).replace(/\r\n?/g, '\n');
  // Comments in GBK do no harm, and a value in it counts as unknown.
  if (text.includes('\0')) throw wrongEncoding(shown);
  return text;
}

function toSuggestion({ addresses, file, ...finding }: Finding): Suggestion {
  const base = { ...finding, files: [file] };
  try {
    const drafts = addresses.flatMap((address) => readAddress(address, finding.kind));
    const [address, ...fallbacks] = new Set(drafts.map((draft) => draft.address));
    const { kind, username = finding.username, password } = drafts[0]!;
    const inAddress = password && isKnown(password) ? password : undefined;
    return { ...base, kind, address: address!, fallbacks, username, password: inAddress ?? finding.password };
  } catch (error) {
    if (!isProblem(error)) throw error;
    const address = withoutCredentials(addresses[0]!.slice(0, 500)).replace(/(password=)[^&]*/gi, '$1');
    return { ...base, address, fallbacks: [], fault: error.message };
  }
}

/** The modules of one project name the same servers. */
function distinct(findings: Finding[]): Suggestion[] {
  const same = Map.groupBy(findings.map(toSuggestion), ({ kind, address }) => `${kind} ${address}`);
  const order = ['seata', 'registry', 'admin', 'store', 'database'];
  return [...same.values()]
    .map((all) => ({
      ...(all.find(({ password }) => password) ?? all[0]!),
      files: [...new Set(all.flatMap(({ files }) => files))],
    }))
    .sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}

function byProfile(modules: SpringDocument[][]): Suggestions['groups'] {
  const under = (name: string | undefined) => ({
    name,
    suggestions: distinct(modules.flatMap((documents) => findInApplication(new Application(documents, name)))),
  });
  const active = modules.flatMap((documents) =>
    new Application(documents, undefined).text('spring.profiles.active').split(/\s*,\s*/),
  );
  const general = under(undefined);
  const specific = [...new Set(modules.flat().flatMap(({ profiles }) => profiles))]
    .map(under)
    .filter(({ suggestions }) => JSON.stringify(suggestions) !== JSON.stringify(general.suggestions));
  const { first = [], rest = [] } = Object.groupBy(specific, ({ name }) => (active.includes(name!) ? 'first' : 'rest'));
  // An application that names its profile never runs without one.
  return first.length > 0 ? [...first, ...rest] : [general, ...rest];
}

/** Spring lets application override bootstrap and .properties override YAML. Dubbo's own file comes last of all. */
const priority = ({ path }: WorkspaceFile) =>
  ['d', 'b', 'a'].indexOf(basename(path)[0]!) * 2 + Number(path.endsWith('.properties'));

export function suggestFrom(files: WorkspaceFile[]): Suggestions {
  const hasSeveralRoots = new Set(files.map(({ root }) => root)).size > 1;
  const modules = new Map<string, SpringDocument[]>();
  const [ofTools, skipped]: [Suggestions['groups'], string[]] = [[], []];
  for (const file of files.toSorted((a, b) => priority(a) - priority(b) || a.path.localeCompare(b.path))) {
    const shown = relative(hasSeveralRoots ? dirname(file.root) : file.root, file.path);
    try {
      const text = readText(file, shown);
      if (basename(shown) === 'config.properties') {
        for (const [name, found] of findInToolConfiguration(shown, text))
          ofTools.push({ name, suggestions: distinct(found) });
      } else {
        // Spring also reads a config folder beside its files.
        const folder = dirname(file.path).replace(/[/\\]config$/, '');
        modules.set(folder, [...(modules.get(folder) ?? []), ...springDocuments(shown, text)]);
      }
    } catch (error) {
      skipped.push(error instanceof Problem ? error.message : t`Cannot read ${shown} (${codeOf(error)}).`);
    }
  }
  const groups = [...byProfile([...modules.values()]), ...ofTools];
  return { groups: groups.filter(({ suggestions }) => suggestions.length > 0), skipped };
}
