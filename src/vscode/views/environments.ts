import { t } from '@vscode/l10n';
import type { Run } from '../engine.ts';
import { watchedEnvironments } from '../watch.ts';
import { facts, joined, type Node } from './node.ts';

export async function environmentNodes(run: Run): Promise<Node[]> {
  const { active, environments } = await run('dubboListEnvs', {});
  const watched = watchedEnvironments();
  const writesText = { ask: t`writes need a click`, refused: t`read-only`, run: t`writes run unasked` };

  return environments.map(({ name, seata, registry, writes, problem }) => ({
    label: name,
    description: joined(
      name === active && t`active`,
      watched.includes(name) && t`watched`,
      problem?.cause,
      writes && writesText[writes],
    ),
    tooltip: problem
      ? `${problem.cause}\n${problem.next}`
      : facts([
          ['Seata', seata?.join(', ')],
          [t`Registry`, registry],
        ]),
    icon: problem ? 'error' : name === active ? 'pass-filled' : 'circle-large-outline',
    color: problem ? 'list.errorForeground' : name === active ? 'charts.green' : undefined,
    state: watched.includes(name) ? 'watched' : seata && 'watchable',
    subject: { kind: 'environment', env: name },
    command: { command: 'txlens.switchEnvironment', arguments: [name] },
  }));
}
