/** Ctrl+C, a client or a supervisor that ends us, and a terminal or SSH session that closes. */
const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Lets the work cancel itself, so that a change that was sent still gets its outcome. A second Ctrl+C or SIGTERM ends
 * the process at once.
 */
export function onStop(cancel: () => unknown): Disposable {
  const forget = () => signals.forEach((signal) => process.off(signal, stop));
  function stop(): void {
    // A terminal that closes fails each write, and may say so twice: once itself, and once through its shell.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
    process.on('SIGHUP', () => {});
    forget();
    cancel();
  }
  for (const signal of signals) process.on(signal, stop);
  return { [Symbol.dispose]: forget };
}
