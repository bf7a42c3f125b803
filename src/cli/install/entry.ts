// Our entry in a client's list of servers: how to start TxLens now, with all that the user has added to it.
import { win32 } from 'node:path';
import { isRecord } from '../../core/text/json.ts';
import type { Launch } from '../../mcp/client-configuration.ts';
import type { Client } from './clients.ts';
import type { Table } from './format.ts';
import { needsOf, type Needs } from './needs.ts';

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The parts of a `txlens mcp` command line. An address, or a way through ssh or the extension's relay, has none. */
function partsOf({ command, args }: Table | Launch) {
  const words = listOf(args).map(String);
  const program = win32.basename(String(command));
  if (!words.includes('mcp') || !(words[0] === 'mcp' || /^(node|txlens)/i.test(program))) return undefined;
  const isNode = words[0] !== 'mcp' && /^node/i.test(program);
  const script = isNode ? words.findIndex((word) => /(cli\.js|txlens)$/.test(word)) : -1;
  return {
    nodeOptions: words.slice(0, Math.max(script, 0)),
    options: words.slice(script + 1).toSpliced(words.indexOf('mcp') - script - 1, 1),
  };
}

export const isSetUpAnotherWay = (entry: Table) =>
  ('command' in entry || 'url' in entry || 'serverUrl' in entry) && !partsOf(entry);

/** An upgrade runs `install` with no options, and must not move a client to another configuration. */
function argumentsFor({ args }: Launch, present: Table): string[] {
  const before = partsOf(present);
  if (!before) return args;
  const nodeOptions = args[0] === 'mcp' ? [] : before.nodeOptions;
  const hasOptions = args.indexOf('mcp') < args.length - 1;
  return [...nodeOptions, ...args, ...(hasOptions ? [] : before.options)];
}

export function entryFor(client: Client, launch: Launch, present: Table | undefined): { entry: Table; needs: Needs } {
  const { type, ...defaults } = client.defaults ?? {};
  const args = argumentsFor(launch, present ?? {});
  // The language is chosen once.
  const { LC_MESSAGES: _language, ...paths } = launch.env;
  const own = (present ? { ...(present.env as Table | undefined), ...paths } : launch.env) as Launch['env'];
  const wanted = needsOf({ ...launch, args, env: own });
  const lacking = (names: string[]) => names.filter((name) => !Object.hasOwn(own, name));

  const references = client.variables === 'referred' ? lacking(wanted.neverEmpty) : [];
  const env = { ...own, ...Object.fromEntries(references.map((name) => [name, `\${env:${name}}`])) };
  const names = client.variables === 'listed' ? lacking([...wanted.variables, ...wanted.session]) : [];
  const listed = listOf(present?.env_vars);
  const unlisted = names.filter((name) => !listed.some((item) => (isRecord(item) ? item.name : item) === name));

  const entry = {
    ...(present ?? (type === undefined ? {} : { type })),
    command: launch.command,
    args,
    ...(!present && defaults),
    ...(unlisted.length > 0 && { env_vars: [...listed, ...new Set(unlisted)] }),
    ...(Object.keys(env).length > 0 && { env }),
  };
  const isSupplied = (name: string) => Object.hasOwn(own, name) && own[name] !== `\${env:${name}}`;
  return { entry, needs: { ...wanted, variables: wanted.variables.filter((name) => !isSupplied(name)) } };
}
