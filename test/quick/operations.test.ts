// These walk the whole table, so a new tool is covered without anyone remembering.
import { expect, test } from 'vitest';
import { operations } from '../../src/core/operations/index.ts';
import { toTool } from '../../src/mcp/tools.ts';
import { tokensOfList } from '../support/tokens.ts';
import { core } from '../support/core.ts';

const tools = operations.map(toTool);

interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: string[];
}

const argumentRows = ({ properties = {}, required = [] }: Schema) =>
  Object.entries(properties).map(
    ([name, { type }]) => `| \`${name}\` | ${type} | ${required.includes(name) ? 'yes' : ''} |`,
  );

test('docs/tools.md is the table as clients see it; update it with `npx vitest run --project quick -u`', async () => {
  const sections = tools.map(({ name, description, inputSchema, annotations }) => {
    const hints = Object.entries(annotations!).map(([hint, value]) => `\`${hint}: ${value}\``);
    const rows = argumentRows(inputSchema);
    const table = rows.length > 0 ? ['', '| Argument | Type | Required |', '|---|---|---|', ...rows] : [];
    return [`## ${name}`, '', description, '', hints.join(', '), ...table].join('\n');
  });
  const head =
    "# Tools\n\nA test writes this page from the operation table. [Seata](seata.md) and [Dubbo](dubbo.md) say what the arguments mean.\nEach [repair](repairs.md), and each Dubbo call that writes, waits for a click. The nested arguments of Seata's own server work too.";
  await expect(`${[head, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/tools.md');
});

test('the list stays short and plain', () => {
  expect(new Set(tools.map(({ name }) => name)).size).toBe(tools.length);
  expect(tools.length).toBeLessThanOrEqual(25);
  expect(tools.filter(({ description }) => description!.length > 200)).toEqual([]);
});

/** Some client or model API refuses or rewrites each of these, and then often drops the whole server. */
function unplain({ type, properties, items, required = [], enum: _choices, ...rest }: Schema, path: string): string[] {
  const inner = Object.entries({ ...properties, ...(items && { items }) });
  return [
    ...Object.keys(rest).map((keyword) => `${path} has ${keyword}`),
    ...(/^(string|integer|boolean|array|object)$/.test(String(type)) ? [] : [`${path} has no plain type`]),
    ...(type === 'array' && !items ? [`${path} has no items`] : []),
    ...(type === 'object' && (!properties || (path.includes('.') && inner.length === 0)) ? [`${path} is open`] : []),
    ...required.filter((name) => !properties?.[name]).map((name) => `${path} requires the unknown ${name}`),
    ...inner.flatMap(([name, schema]) => unplain(schema, `${path}.${name}`)),
  ];
}

test('names and schemas suit the strictest client', () => {
  expect(tools.flatMap(({ name, inputSchema }) => unplain(inputSchema, name))).toEqual([]);
  // Cursor allows 60 characters for the server's name and the tool's together.
  expect(tools.filter(({ name }) => !/^[a-z]\w{0,40}$/i.test(name))).toEqual([]);
});

test("the list stays within its tokens: half of the 147 a tool of Seata's server, and the 397 of Dubbo-MCP", () => {
  const { dubbo = [], seata = [] } = Object.groupBy(tools, ({ name }) =>
    name.startsWith('dubbo_') ? 'dubbo' : 'seata',
  );
  expect(tokensOfList(seata) / seata.length).toBeLessThanOrEqual(147 / 2);
  expect(tokensOfList(dubbo)).toBeLessThanOrEqual(397);
});

test('a tool that can send a change is never marked read-only, and each that reaches a server takes env', () => {
  const named = (keep: (operation: (typeof operations)[number]) => unknown) =>
    operations.filter(keep).map(({ name }) => name);
  expect(named((operation) => 'plan' in operation && toTool(operation).annotations!.readOnlyHint)).toEqual([]);
  expect(named((operation) => operation.uses && !('env' in operation.input.shape))).toEqual([]);
});

test.for(operations)('$name refuses an argument that it does not know', async ({ name }) => {
  expect(await core({}).problem(name, { nonsense: 1 })).toMatchObject({
    kind: 'usage',
    cause: 'Unknown argument nonsense.',
  });
});
