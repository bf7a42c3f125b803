import { mkdtempSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { createHost } from '../../src/core/host.ts';
import { findOperation } from '../../src/core/operations/index.ts';
import type { Approver } from '../../src/core/pipeline/approval.ts';
import { Client } from '../../src/core/pipeline/client.ts';
import { execute, type Call } from '../../src/core/pipeline/execute.ts';
import { isProblem } from '../../src/core/problem.ts';
import { toProperties } from '../lab/lab.ts';

export type Environments = Record<string, Record<string, unknown>>;

/** Owns servers until the test ends. */
export function testOwner() {
  const owner = new AsyncDisposableStack();
  onTestFinished(() => owner.disposeAsync());
  return owner;
}

/** Owns servers until the file's tests end. */
export function fileOwner() {
  const owner = new AsyncDisposableStack();
  afterAll(() => owner.disposeAsync());
  return owner;
}

export const scratchFolder = () => mkdtempSync(join(homedir(), 'scratch-'));

export function configFile(environments: Environments, active?: string): string {
  const file = join(scratchFolder(), 'config.properties');
  writeFileSync(file, toProperties(environments, active));
  return file;
}

const nobodyAsked: Approver = () => Promise.reject(new Error('The test expected no approval page.'));

/** The core in this process, on a configuration file of its own. */
export function core(environments: Environments, approver = nobodyAsked) {
  const file = configFile(environments, Object.keys(environments)[0]);
  const host = createHost(approver, file);
  const client = new Client('test');

  async function outcome(tool: string, input: unknown = {}, call: Partial<Call> = {}) {
    const operation = findOperation(tool);
    if (isProblem(operation)) throw operation;
    return execute(host, operation, input, { client, ...call });
  }
  return {
    file,
    host,
    outcome,
    text: async (tool: string, input?: unknown) => (await outcome(tool, input, { forModel: true })).text('model'),
    // oxlint-disable-next-line typescript/no-explicit-any -- each test knows the shape that it asked for
    value: async (tool: string, input?: unknown): Promise<any> => {
      const result = await outcome(tool, input);
      if (!result.ok) throw new Error(result.text('person'));
      return result.value;
    },
    problem: async (tool: string, input?: unknown) => {
      const result = await outcome(tool, input);
      if (result.ok) throw new Error(`Expected a failure, but got: ${result.text('person')}`);
      return result.problem;
    },
  };
}
