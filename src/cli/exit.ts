export const WRONG_USAGE = 2;

/** A connection attempt that we gave up on would keep the process for some seconds more. */
export function exitOnceWritten(code: number): void {
  process.stderr.write('', () => process.stdout.write('', () => process.exit(code)));
}
