import { expect, inject } from 'vitest';
import { core, type Environments, configFile } from './core.ts';
import { connect } from './mcp.ts';

export interface Reply {
  text: string;
  isError: boolean;
}

/** One `txlens mcp` for many faults. A crash or an unhandled rejection ends it, and so fails every later call. */
export const longLivedTxLens = (owner: AsyncDisposableStack, environments: Environments) =>
  connect(owner, 'stdio', configFile(environments));

export function expectRight({ text, isError }: Reply, right: RegExp | string): void {
  expect(text).toMatch(right);
  expect(text).not.toContain('INCOMPLETE');
  expect(isError).toBe(false);
}

const causeAt = (address: string, cause: RegExp) =>
  new RegExp(`^(?=.*${RegExp.escape(address)}).*(${cause.source})`, 'm');

export function expectError({ text, isError }: Reply, address: string, cause: RegExp): void {
  expect(text).toMatch(causeAt(address, cause));
  expect(text).toMatch(/\nNext: \S/);
  expect(isError).toBe(true);
}

/** `mark` is what tells the reader that this is not the usual, whole answer. */
export const expectMarked =
  (mark: RegExp) =>
  ({ text }: Reply, address: string, cause: RegExp) => {
    expect(text).toMatch(mark);
    expect(text).toMatch(causeAt(address, cause));
  };

/** The ports of a service of the shared lab, by protocol. */
export async function providerPorts(service: string, registry = inject('lab').environment.registry) {
  const detail = await core({ lab: { registry } }).text('dubbo_get_service_detail', { service });
  const portOf = (protocol: string) => Number(new RegExp(`${protocol}://[\\d.]+:(\\d+)`).exec(detail)?.[1]);
  return { dubbo: portOf('dubbo'), tri: portOf('tri') };
}
