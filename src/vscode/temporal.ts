// The build injects this into the extension's bundle alone: VS Code's Node has no Temporal, and Node 26 has.
export { Temporal } from 'temporal-polyfill';
