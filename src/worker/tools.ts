import { dubboGetServiceDetail } from '../core/operations/dubbo-get-service-detail.ts';
import { dubboListEnvs } from '../core/operations/dubbo-list-envs.ts';
import { dubboListServices } from '../core/operations/dubbo-list-services.ts';
import { getAbnormalSessions } from '../core/operations/get-abnormal-sessions.ts';
import { getTCNameSpaces } from '../core/operations/get-tc-name-spaces.ts';
import type { Operation } from '../core/operations/operation.ts';
import { queryGlobalLock } from '../core/operations/query-global-lock.ts';
import { queryGlobalSession } from '../core/operations/query-global-session.ts';
import { readAuditLog } from '../core/operations/read-audit-log.ts';
import { repairs } from '../core/operations/repairs.ts';
import { Client } from '../core/pipeline/client.ts';
import { execute, type Host, type Outcome } from '../core/pipeline/execute.ts';
import { Problem } from '../core/problem.ts';
import type { Caller } from './calls.ts';
import { forPerson } from './wording.ts';

/** The operations that the editor's views and commands use. */
const tools = {
  dubboGetServiceDetail,
  dubboListEnvs,
  dubboListServices,
  getAbnormalSessions,
  getTCNameSpaces,
  queryGlobalLock,
  queryGlobalSession,
  readAuditLog,
  ...repairs,
};

export type ToolName = keyof typeof tools;
export type InputOf<Name extends ToolName> = ReturnType<(typeof tools)[Name]['input']['parse']>;
export type ResultOf<Name extends ToolName> = Parameters<(typeof tools)[Name]['render']>[0];

export type Progress = { message: string } | 'approved';

const client = new Client('TxLens sidebar');

/** Runs an operation for the person at the editor. */
export function perform<Input extends object, Result>(
  host: Host,
  operation: Operation<Input, Result>,
  input: unknown,
  { signal, notify }: Caller<Progress>,
) {
  const approver: Host['approver'] = async (request, ended) => {
    const approved = await host.approver(request, ended);
    if (approved) notify('approved');
    return approved;
  };
  const onProgress = (message: string) => notify({ message });
  return forPerson(() => execute({ ...host, approver }, operation, input, { client, signal, onProgress }));
}

export function orThrow<Result>(outcome: Outcome<Result>) {
  if (!outcome.ok) throw Problem.from(outcome.problem);
  return outcome;
}

type Request = { tool: ToolName; input: unknown };

export function toolCalls(host: Host) {
  const outcomeOf = ({ tool, input }: Request, caller: Caller<Progress>) =>
    perform(host, tools[tool] as Operation, input, caller);
  return {
    run: async (request: Request, caller: Caller<Progress>) => orThrow(await outcomeOf(request, caller)).value,
    async execute(request: Request, caller: Caller<Progress>) {
      const outcome = await outcomeOf(request, caller);
      return { ...outcome, withMasking: undefined, text: outcome.text('person') };
    },
  };
}
