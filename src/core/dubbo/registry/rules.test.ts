import { expect, test } from 'vitest';
import { parseProvider } from './provider.ts';
import { applyRules } from './rules.ts';
import type { Metadata, Naming } from './stores.ts';

const providers = ['10.0.0.1:1/a.S?env=gray&', '10.0.0.2:1/a.S?', '10.0.1.2:2/a.S?'].map((place) =>
  parseProvider(`dubbo://${place}application=app&version=1.10`)!,
);

/** A letter for each provider: d for disabled, t for tagged. */
async function states(key: string, text: string) {
  const metadata = { rule: async (asked: string) => (asked === key ? text : undefined) } as Metadata;
  const { found, incomplete } = await applyRules({} as Naming, metadata, 'a.S', providers);
  return found.map(({ disabled, tags }) => (disabled ? 'd' : tags.length > 0 ? 't' : '-')).join('') + incomplete.join();
}

test.for([
  ['side: provider, addresses: ["10.0.0.1:1"]', 'd--'],
  ['side: provider, addresses: ["0.0.0.0:2"]', '--d'],
  ['side: provider, services: ["a.S:1.10"]', 'ddd'],
  ['side: provider, services: ["a.Other"]', '---'],
  ['side: provider, type: disabled, enabled: false', '---'],
  ['side: consumer, providerAddresses: [10.0.0.2]', '-d-'],
  ['side: consumer, addresses: [10.0.0.1]', '---'],
  ['side: consumer, applications: [web]', '---'],
  ['side: provider, match: {address: {wildcard: "10.0.0.*"}}', 'dd-'],
  ['side: provider, match: {param: [{key: env, value: {exact: gray}}]}', 'd--'],
])('the override {%s} gives %s', async ([fields, expected]) => {
  const text = `configs: [{${fields}, parameters: {disabled: true}}]`;
  expect(await states('app.configurators', text)).toBe(expected);
  expect(await states('a.S:1.10:.configurators', `enabled: false\n${text}`)).toBe('---');
});

test.for([
  ['addresses: ["10.0.*.2"]', '-tt'],
  ['addresses: ["10.0.0.1-2:1"]', 'tt-'],
  ['match: [{key: env, value: {regex: "g.*"}}]', 't--'],
  ['addresses: null', '---'],
  ['match: [{key: env, value: {regex: "("}}]', '---The rule app.tag-router cannot be read, and is not applied.'],
])('the tag {%s} gives %s', async ([fields, expected]) => {
  expect(await states('app.tag-router', `tags: [{name: gray, ${fields}}]`)).toBe(expected);
});
