import type { JavaWorkspace } from '../core/source/workspace.ts';

type Input<Name extends keyof JavaWorkspace> = Parameters<JavaWorkspace[Name]>[0];

export function javaCalls() {
  let opened: Promise<JavaWorkspace> | undefined;
  const workspace = () => (opened ??= import('../core/source/workspace.ts').then((code) => new code.JavaWorkspace()));
  return {
    transactionOrigins: async (input: Input<'origins'>) => (await workspace()).origins(input),
    serviceMethods: async (input: Input<'serviceMethods'>) => (await workspace()).serviceMethods(input),
    methodAt: async (input: Input<'methodAt'>) => (await workspace()).methodAt(input),
  };
}
