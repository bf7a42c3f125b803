import * as z from 'zod';
import type { Configuration } from '../config/configuration.ts';
import { showDubbo } from '../config/dubbo-settings.ts';
import { policyFor, type Policy } from '../pipeline/policy.ts';
import { toProblem, type ProblemReport } from '../problem.ts';
import { sentences } from '../text/sentences.ts';
import { counted, paragraphs, table } from '../text/table.ts';
import { query } from './operation.ts';

interface Summary {
  name: string;
  seata?: string[] | undefined;
  registry?: string | undefined;
  /** What happens to a Dubbo call that is not a read. */
  writes?: Policy;
  masking?: boolean;
  problem?: ProblemReport;
}

function summarize(configuration: Configuration, name: string): Summary {
  try {
    const env = configuration.environment(name);
    const { seata, dubbo, masking } = env;
    const writes = policyFor(env, 'dubbo');
    return { name, seata: seata?.urls, registry: dubbo && showDubbo(dubbo), writes, masking };
  } catch (error) {
    return { name, problem: toProblem(error).toJSON() };
  }
}

export const dubboListEnvs = query({
  name: 'dubbo_list_envs',
  summary: 'List environments and the active one.',
  effect: 'read',
  input: z.object({}),

  run(_input, { configuration, defaultEnv }) {
    configuration.check();
    const environments = configuration.names.map((name) => summarize(configuration, name));
    const howToAdd = environments.length === 0 ? configuration.howToAdd() : undefined;
    return { active: defaultEnv, environments, howToAdd };
  },

  render({ active, environments, howToAdd }) {
    if (howToAdd) return `No environment is configured. ${howToAdd}`;
    const exists = environments.some(({ name }) => name === active);
    const state = exists
      ? `${active} is active`
      : active
        ? `the active one, ${active}, does not exist`
        : 'none is active';
    return paragraphs(
      `${counted(environments.length, 'environment')}; ${state}.`,
      table(environments, {
        env: (row) => row.name,
        seata: (row) => row.seata?.join(' '),
        registry: (row) => row.registry,
        writes: (row) => row.writes,
        masking: (row) => (row.masking === false ? 'off' : undefined),
        broken: ({ problem }) => problem && sentences(problem.cause, problem.next),
      }),
    );
  },
});
