// Options that several commands have. Their values are checked here, so that an error names the flag.
import { t } from '@vscode/l10n';
import { InvalidArgumentError, type Command } from 'commander';
import { parseCluster } from '../../core/operations/cluster-argument.ts';
import { withExamples } from '../program.ts';

export interface Common {
  env?: string;
  config?: string;
  json?: boolean;
  cluster?: string;
  vgroup?: string;
}

export interface Listing {
  since?: string;
  until?: string;
  page?: number;
  limit?: number;
}

export const numberFrom = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(t`Give a number from ${least} to ${most}.`);
};

/** An unset shell variable must not pass for a flag that was left out, which widens a repair or moves a call. */
export function filled(text: string): string {
  if (text.trim()) return text.trim();
  throw new InvalidArgumentError(t`It is empty.`);
}

export function digits(text: string): string {
  if (/^\d+$/.test(text.trim())) return text.trim();
  throw new InvalidArgumentError(t`Give digits only.`);
}

const unitSeconds: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** 30m is half an hour ago. Any other form is the core's to read, in the environment's zone. */
function moment(text: string): string {
  const [, count, unit] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  return unit ? new Date(Date.now() - Number(count) * unitSeconds[unit]! * 1000).toISOString() : filled(text);
}

export const withJson = (command: Command) => command.option('--json', t`print the whole result as exact JSON`);

export const withPage = (command: Command) =>
  command.option('--page <number>', t`the page to show`, numberFrom(1, 999));

export const withListing = (command: Command) =>
  withPage(command)
    .option('--limit <number>', t`rows on a page: 20, or up to 100`, numberFrom(1, 100))
    .option('--since <time>', t`from this time, or this long ago: 30m, 2h, 7d`, moment)
    .option('--until <time>', t`up to this time`, moment);

export const withCluster = (command: Command) =>
  command
    .option('--cluster <name>', t`the Seata cluster, as name or namespace/name`, filled)
    .option('--vgroup <name>', t`the cluster of this transaction group`, filled);

export const withRow = (command: Command) =>
  command.option('--table <name>', t`the locked table`, filled).option('--pk <key>', t`the row's primary key`, filled);

/** Ends the definition of a command that works in one environment. */
export const inEnvironment = (command: Command, ...examples: string[]) =>
  withExamples(
    withJson(command.option('-e, --env <name>', t`the environment, if not the active one`, filled)),
    ...examples,
  );

export const clusterOf = ({ cluster, vgroup = '' }: Common) => ({ ...parseCluster(cluster), vGroup: vgroup });

export const listingOf = ({ since, until, page, limit }: Listing) => ({
  timeStart: since,
  timeEnd: until,
  pageNum: page,
  pageSize: limit,
});
