import * as z from 'zod';
import { query } from './operation.ts';

export const dubboSwitchEnv = query({
  name: 'dubbo_switch_env',
  summary: "Set this client's default environment, for Seata too.",
  effect: 'local',
  input: z.object({ env: z.string() }),

  run(_input, { env, client, live }) {
    client.switchTo(env.name, live);
    return { active: env.name };
  },

  render: ({ active }) => `This client now uses ${active}.`,
});
