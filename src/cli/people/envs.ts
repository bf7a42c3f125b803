import { t } from '@vscode/l10n';
import { dubboListEnvs } from '../../core/operations/dubbo-list-envs.ts';
import { sentences } from '../../core/text/sentences.ts';
import { prose, sections, table } from './layout.ts';
import type { Work } from './run.ts';

export const envs: Work<object> = async (session) => {
  const list = await session.perform(dubboListEnvs, {});
  const { active, environments, howToAdd } = list;
  const policies = { ask: t`writes need a click`, refused: t`read-only`, run: t`writes run unasked` };
  const broken = environments.flatMap(({ name, problem }) =>
    problem ? prose(`${name}: ${sentences(problem.cause, problem.next)}`, { style: 'bad' }) : [],
  );
  const isLost = active !== undefined && !environments.some(({ name }) => name === active);
  const text = () =>
    sections(
      [howToAdd && prose(sentences(t`No environment is configured.`, howToAdd))],
      table(environments, [
        [t`Name`, ({ name }) => (name === active ? { text: `${name} (${t`active`})`, tone: 'good' } : name)],
        [t`Policy`, ({ writes }) => (writes ? policies[writes] : { text: t`broken`, tone: 'bad' })],
        [t`Masking`, ({ masking }) => (masking === false ? { text: t`off`, tone: 'warn' } : undefined)],
        ['Seata', (row) => row.seata?.join(' ')],
        [t`Registry`, (row) => row.registry],
      ]),
      [...broken, isLost && prose(t`The active environment, ${active}, does not exist.`, { style: 'bad' })],
    );
  return { value: list, text, isPartial: broken.length > 0 };
};
