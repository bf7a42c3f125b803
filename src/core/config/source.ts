import type { Problem } from '../problem.ts';

export interface Setting {
  value: string;
  /** Where a person finds it: a file and line, or an editor setting. */
  where: string;
  /** A stored password, in which ${NAME} is just text. */
  isLiteral?: boolean;
  /** Why the value cannot be used as it was written. It is raised once the setting is needed. */
  problem?: Problem;
}

/** One place that configuration comes from, with keys as config.properties spells them. */
export interface Source {
  settings: Map<string, Setting>;
  /** Set when the source as a whole could not be read. */
  problem?: Problem;
}
