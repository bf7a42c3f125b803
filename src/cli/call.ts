import { t } from '@vscode/l10n';
import { findOperation } from '../core/operations/index.ts';
import { readAuditLog } from '../core/operations/read-audit-log.ts';
import { Client } from '../core/pipeline/client.ts';
import { describeProblem, execute, type Host, type Outcome } from '../core/pipeline/execute.ts';
import { attempt, isProblem, Problem } from '../core/problem.ts';
import { visible } from '../core/text/data.ts';
import { parseExact } from '../core/text/json.ts';
import { WRONG_USAGE } from './exit.ts';
import { readExactly } from './people/input.ts';
import { onStop } from './stop.ts';

function parseArguments(json: string): unknown {
  try {
    return parseExact(json);
  } catch {
    const next = t`Put them in single quotes, or pass - and pipe them in. For example: ${`'{"env": "test"}'`}`;
    return new Problem('usage', t`The arguments are not valid JSON.`, next);
  }
}

function refused(problem: Problem): Outcome<unknown> {
  const report = problem.toJSON();
  return {
    ok: false,
    problem: report,
    env: undefined,
    warnings: [],
    isFailure: true,
    text: () => describeProblem(report),
  };
}

async function run(host: Host, tool: string, json: string): Promise<Outcome<unknown>> {
  const operation = findOperation(tool);
  if (isProblem(operation)) return refused(operation);
  const raw = json === '-' ? await attempt(readExactly('-').then(parseArguments)) : parseArguments(json);
  if (isProblem(raw)) return refused(raw);

  const interrupt = new AbortController();
  onStop(() => interrupt.abort());
  let last = { message: '', at: 0 };
  function onProgress(message: string): void {
    if (message === last.message || Date.now() - last.at < 1000) return;
    console.error(message);
    last = { message, at: Date.now() };
  }
  return execute(host, operation, raw, {
    client: new Client('txlens call', { lasts: false }),
    signal: interrupt.signal,
    onProgress,
  });
}

/** Prints the outcome, and gives the exit code. */
function print(outcome: Outcome<unknown>, { json }: { json?: boolean }): number {
  if (json) {
    const body = outcome.ok ? (outcome.value as object) : { error: outcome.problem };
    console.log(visible(JSON.stringify({ env: outcome.env, ...body }, undefined, 2)));
    for (const warning of outcome.warnings) console.error(warning);
  } else {
    (outcome.ok ? console.log : console.error)(outcome.text('person'));
  }
  return !outcome.ok && outcome.problem.kind === 'usage' ? WRONG_USAGE : Number(outcome.isFailure);
}

export const call = async (host: Host, tool: string, json: string, options: { json?: boolean }) =>
  print(await run(host, tool, json), options);

export const audit = async (host: Host, { limit, ...options }: { limit?: number; json?: boolean }) =>
  print(await execute(host, readAuditLog, { limit: limit ?? '' }, { client: new Client('txlens audit') }), options);
