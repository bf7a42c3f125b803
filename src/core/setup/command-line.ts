import { shellLine } from '../text/shell.ts';

/** A txlens command for a person to run, on the same configuration file if one was named. */
export const commandLine = (configFile: string | undefined, ...rest: string[]) =>
  shellLine(['txlens', ...(configFile ? ['--config', configFile] : []), ...rest]);
