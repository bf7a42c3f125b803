import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Configuration } from '../../src/core/config/configuration.ts';
import { parseProperties } from '../../src/core/config/properties.ts';
import { environmentKeys, globalKeys } from '../../src/core/config/schema.ts';

interface Described {
  markdownDescription: string;
  default?: string | number | boolean | object;
  scope?: string;
}

const json = (file: string) => JSON.parse(readFileSync(file, 'utf8'));
const words = json('package.nls.json');
const settings = json('package.json').contributes.configuration.properties;
const { properties, patternProperties } = settings['txlens.environments'].additionalProperties;
const described = new Map(
  Object.entries<Described>({ ...properties, ...patternProperties }).map(([form, schema]) => [
    form.replace('[^.]+', 'NAME').replace(/[\\^$]/g, ''),
    schema,
  ]),
);

/** The editor has no such keys, so they are described here. */
const fileOnly: Record<keyof typeof globalKeys, string> = {
  'active.env': 'The default environment. A sole one needs no choosing. Among several, TxLens never guesses.',
  'security.readonly.regex': 'Replaces the verbs that start a [reading method](dubbo.md#reads-and-writes).',
};

/** Each key is in the first section that it fits. */
const sections: [title: string, keys: RegExp, more: string][] = [
  [
    'Guards',
    /^(readonly|data_masking|mask_fields|\w+_methods)$/,
    '[masking](safety.md#masking) and [reads and writes](dubbo.md#reads-and-writes)',
  ],
  ['Time', /^time/, ''],
  ['Logs', /\.logs/, '[Logs](configuration.md#logs)'],
  ['Seata', /^seata\./, '[Seata](seata.md) and [repairs through the store](repairs.md#through-the-store)'],
  ['Business databases', /^database\./, '[Databases](configuration.md#databases) and [`runSql`](diagnosis.md#runsql)'],
  ['Company networks', /proxy$|^ca_file$/, '[Company networks](configuration.md#company-networks)'],
  ['Dubbo', /^/, '[Dubbo](dubbo.md#finding-services), [Nacos](nacos.md) and [dubbo-admin](dubbo-admin.md)'],
];

const shown = (value: Described['default']) => (typeof value === 'string' ? value : JSON.stringify(value));

function table(rows: [string, Described][]): string {
  const lines = rows.map(([key, schema]) => {
    const meaning = words[schema.markdownDescription.slice(1, -1)].replace(/\[([^\]]+)\]\(command:[\w.]+\)/g, '**$1**');
    return `| \`${key}\` | ${meaning} | ${schema.default === undefined ? '' : `\`${shown(schema.default)}\``} |`;
  });
  return ['| Key | Meaning | Default |', '|---|---|---|', ...lines].join('\n');
}

test("the editor's settings have every key, and a workspace can set none", () => {
  expect([...described.keys()].toSorted()).toEqual(Object.keys(environmentKeys).toSorted());
  expect(new Set(Object.values<Described>(settings).map(({ scope }) => scope))).toEqual(new Set(['application']));
});

test('each default that the settings state is the one that applies', () => {
  const addresses = ['seata.store.url', 'database.NAME.url'].map((key) => `${key}=jdbc:mysql://db/a`);
  const defaults = [...described].flatMap(([key, schema]) =>
    schema.default === undefined ? [] : `${key}=${shown(schema.default)}`,
  );
  const built = (lines: string[]) =>
    new Configuration([parseProperties('', lines.map((line) => `env.a.${line}`).join('\n'))], '').environment('a');
  expect(defaults).toContain('timeout=5000');
  expect(built([...addresses, ...defaults])).toEqual(built(addresses));
});

test('docs/settings.md is the settings as the editor shows them; update it with `npx vitest run --project quick -u`', async () => {
  const keys = Map.groupBy(described, ([key]) => sections.find(([, form]) => form.test(key)));
  const page = [
    '# Settings',
    "A test writes this page from the editor's settings. [Configuration](configuration.md) says where keys go and how to write values.",
    'In `config.properties`, put `env.NAME.` before each key of an environment, as in `env.prod.readonly=true`.',
    ...sections.flatMap((section) => [
      `## ${section[0]}`,
      section[2] && `See ${section[2]}.`,
      table(keys.get(section) ?? []),
    ]),
    '## Outside any environment',
    [
      '| Key | Meaning |',
      '|---|---|',
      ...Object.entries(fileOnly).map(([key, meaning]) => `| \`${key}\` | ${meaning} |`),
    ].join('\n'),
    '## In VS Code only',
    table(Object.entries(settings)),
  ];
  await expect(`${page.filter(Boolean).join('\n\n')}\n`).toMatchFileSnapshot('../../docs/settings.md');
});
