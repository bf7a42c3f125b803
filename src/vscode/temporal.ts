// The build injects this into the extension's bundles alone: VS Code's Node has no Temporal, and Node 26 has.
// The polyfill loads at the first use, which activation does not make.
import type * as Polyfill from 'temporal-polyfill';

let loaded: typeof Polyfill | undefined;

export const Temporal = new Proxy(
  {},
  {
    get: (_, name) =>
      Reflect.get((loaded ??= require('temporal-polyfill') as typeof Polyfill).Temporal, name) as unknown,
  },
);
