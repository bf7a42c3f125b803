/** A txlens command for a person to run, on the same configuration file if one was named. */
export function commandLine(configFile: string | undefined, ...rest: string[]): string {
  const words = ['txlens', ...(configFile ? ['--config', configFile] : []), ...rest];
  return words.map((word) => (/^[\p{L}\d_./:-]+$/u.test(word) ? word : `"${word}"`)).join(' ');
}
