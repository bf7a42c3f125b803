// Copies the editor's environments into config.properties, for the command line and for other MCP clients.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { EOL } from 'node:os';
import { rewritePrivately } from '../private-file.ts';
import { connectionOf, isAddressKey } from './connections.ts';
import { exactLine, isSecretKey, lineWithVariables, variableFor } from './lines.ts';
import { readProperties } from './properties.ts';
import type { Setting, Source } from './source.ts';

export interface Exported {
  added: number;
  /** Keys that were left out, as the file has other values for them. */
  kept: string[];
  /** Those that stand for passwords which were not written. */
  variables: string[];
}

function split(fullKey: string) {
  const [, environment = '', key = ''] = /^(env\.[^.]+\.)(.+)$/.exec(fullKey) ?? [];
  const connection = connectionOf(key);
  return { key, connection: connection && environment + connection };
}

/** Where the file has another address, or a login with none. Adding to those would pair a login with a strange address. */
function connectionsThatDiffer(ours: Map<string, Setting>, theirs: Map<string, Setting>): Set<string | undefined> {
  const written = [...theirs].flatMap(([fullKey, { value }]) => (value ? { fullKey, value, ...split(fullKey) } : []));
  const differing = Map.groupBy(written, ({ connection }) => connection)
    .entries()
    .filter(([connection, keys]) => {
      const addresses = keys.filter(({ key }) => isAddressKey(key));
      if (addresses.length > 0) return addresses.some(({ fullKey, value }) => ours.get(fullKey)?.value !== value);
      return connection && keys.some(({ key }) => isSecretKey(key));
    });
  return new Set(differing.map(([connection]) => connection));
}

/** The file is written anew, as a full disk would cut an append short: in a password, or before readonly=true. */
async function appendPrivately(path: string, lines: string[]): Promise<void> {
  const before = existsSync(path) ? [await readFile(path)] : [];
  // The empty line ends a last one that has no line end, or that goes on with a backslash.
  const start = before.length > 0 ? ['', ''] : [];
  await rewritePrivately(path, Buffer.concat([...before, Buffer.from([...start, ...lines, ''].join(EOL))]));
}

/** It only adds lines. What the file says already stays, byte for byte. */
export async function exportSettings(editor: Source, path: string, withPasswords: boolean): Promise<Exported> {
  const file = readProperties(path, { required: false });
  const problem = editor.problem ?? file.problem ?? editor.settings.values().find((one) => one.problem)?.problem;
  if (problem) throw problem;
  const differing = connectionsThatDiffer(editor.settings, file.settings);
  const [lines, kept, variables]: [string[], string[], string[]] = [[], [], []];
  for (const [key, { value, isLiteral }] of editor.settings) {
    const existing = file.settings.get(key);
    if (!value || existing?.value === value) continue;
    if (existing || differing.has(split(key).connection)) {
      kept.push(key);
      continue;
    }
    const isSecret = isLiteral || (isSecretKey(key) && !/^\$\{\w+\}$/.test(value));
    const isWithheld = isSecret && !withPasswords;
    if (isWithheld) variables.push(variableFor(key));
    const written = isWithheld ? `\${${variableFor(key)}}` : value;
    lines.push(isLiteral && !isWithheld ? exactLine(key, value) : lineWithVariables(key, written));
  }
  if (lines.length > 0) await appendPrivately(path, lines);
  return { added: lines.length, kept, variables };
}
