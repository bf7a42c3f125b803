import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { listClues } from '../core/operations/list-clues.ts';
import type { Client } from '../core/pipeline/client.ts';
import { describeProblem, execute, type Host } from '../core/pipeline/execute.ts';
import { holdsMask } from '../core/pipeline/mask.ts';
import { isProblem } from '../core/problem.ts';
import { unlessBusy } from './overload.ts';

/** The protocol's limit. */
const MAX_VALUES = 100;
/** A client asks at each key press, and the coordinator may be in trouble already. */
const FRESH_MS = 3000;

const clueKinds = new Map([
  ['clue', 'xid'],
  ['table', 'tableName'],
  ['pk', 'pk'],
]);

/** Completes one client's prompt arguments from the configuration, and from what is stuck or locked now. */
export function completer(host: Host, client: Client) {
  let recent: { key: string; until: number; found: ReturnType<typeof read> } | undefined;

  async function read(input: object) {
    const outcome = await unlessBusy(() => execute(host, listClues, input, { client }));
    if (isProblem(outcome)) throw new McpError(ErrorCode.InternalError, describeProblem(outcome.toJSON()));
    if (!outcome.ok) throw new McpError(ErrorCode.InternalError, outcome.text('person'));
    const { clues, isPartial } = outcome.value;
    // A masked key would find no row.
    const values = clues.flatMap((clue) => Object.values(clue)).filter((value) => !holdsMask(value));
    return { values, isPartial: isPartial || values.length < clues.length };
  }

  function choices(argument: string, { env, table }: Record<string, string>) {
    const configuration = host.configuration.current();
    if (argument === 'env') return { values: configuration.names, isPartial: false };
    const input = {
      of: clueKinds.get(argument),
      table: argument === 'pk' ? table : '',
      env: env || client.defaultEnvironment(configuration, host.configuration),
    };
    const key = JSON.stringify(input);
    if (recent?.key !== key || recent.until < Date.now())
      recent = { key, until: Date.now() + FRESH_MS, found: read(input) };
    return recent.found;
  }

  return async (argument: { name: string; value: string }, given: Record<string, string>) => {
    const { values, isPartial } = await choices(argument.name, given);
    const typed = argument.value.trim().toLowerCase();
    const fitting = values.filter((value) => value.toLowerCase().includes(typed));
    return { values: fitting.slice(0, MAX_VALUES), hasMore: isPartial || fitting.length > MAX_VALUES };
  };
}
