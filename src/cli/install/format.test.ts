import * as fc from 'fast-check';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { entryIn, withEntry } from './format.ts';
import { jsonFormat } from './json-format.ts';
import { tomlFormat } from './toml-format.ts';

const json = jsonFormat('mcpServers', { takesComments: true });
const plainJson = jsonFormat('mcpServers', { takesComments: false });
const entry = { command: '/node', args: ['mcp'] };

const path = fc.string({ unit: fc.constantFrom(...Array.from('aZ 张/\\"\'#$,{}[]=😀')), minLength: 1 });
const entries = fc.record(
  { command: path, args: fc.array(path, { maxLength: 3 }), env: fc.record({ TXLENS_HOME: path }) },
  { requiredKeys: ['command', 'args'] },
);
const lineEnds = fc.constantFrom('\n', '\r\n');
const commentsIn = (text) => text.match(/note\d/g) ?? [];

function survives(format, text, first, second) {
  const installed = withEntry(format, text, 'f', first);
  expect(entryIn(format.read(installed, 'f'), format)).toEqual(first);
  expect(withEntry(format, installed, 'f', first)).toBe(installed);
  const moved = withEntry(format, installed, 'f', { ...first, ...second });
  expect(entryIn(format.read(moved, 'f'), format)).toEqual({ ...first, ...second });
  expect(commentsIn(moved)).toEqual(commentsIn(text));
  expect(moved).not.toMatch(text.includes('\r\n') ? /(?<!\r)\n/ : /\r/);
  return withEntry(format, moved, 'f', undefined);
}

describe('JSON', () => {
  const gap = fc.constantFrom(
    '',
    ' ',
    '\n',
    '\n\t',
    '\n\n    ',
    ' // note1, }\n',
    '/* note2 "txlens": {} */',
    '\n// note3\n',
  );
  const property = (name, value) =>
    fc.tuple(gap, gap, value, gap).map(([a, b, text, c]) => `${a}"${name}":${b}${String(text)}${c}`);
  const object = (properties) =>
    fc
      .tuple(properties, fc.boolean(), gap)
      .map(([all, trailing, end]) => `{${all.join(',')}${trailing && all.length > 0 ? ',' : ''}${end}}`);
  const values = fc.oneof(fc.json({ maxDepth: 2 }), fc.constantFrom('12345678901234567890.10', '{"txlens": {}}'));
  const some = (...names) => fc.tuple(...names.map((name) => property(name, values)));
  const servers = object(some('a', 'txlens2', '其他').chain((all) => fc.subarray(all)));
  const documents = object(
    fc.tuple(some('x', 'projects'), property('mcpServers', servers)).chain((all) => fc.shuffledSubarray(all.flat())),
  );

  test('install, a move and uninstall keep everything else', async () => {
    const keeps = fc.property(documents, lineEnds, entries, entries, (document, lineEnd, first, second) => {
      const text = document.replaceAll('\n', lineEnd);
      const after = survives(json, text, first, second);
      // A list of servers that install made stays, empty, with its comma.
      const ignored = 'mcpServers' in json.read(text, 'f') ? /\s/g : /[\s,]|"mcpServers": \{\}/g;
      expect(after.replace(ignored, '')).toBe(text.replace(ignored, ''));
    });
    await fc.assert(keeps, { numRuns: 500 });
  });

  test('an entry is removed from any place among comments', async () => {
    const lists = fc.tuple(
      some('a', 'b'),
      fc.tuple(gap, gap).map((around) => around.join('"txlens": {}')),
    );
    const withOurs = object(lists.chain(([others, ours]) => fc.shuffledSubarray([...others, ours], { minLength: 3 })));
    const removes = fc.property(withOurs, (list) => {
      const text = `{"mcpServers": ${list}}`;
      const after = withEntry(json, text, 'f', undefined);
      expect(Object.keys(json.read(after, 'f').mcpServers).toSorted()).toEqual(['a', 'b']);
      expect(commentsIn(after)).toEqual(commentsIn(text));
    });
    await fc.assert(removes, { numRuns: 300 });
  });

  test.for([
    [
      '{\n\t"mcpServers": {\n\t\t"a": {} // about a\n\t}\n}',
      '{\n\t"mcpServers": {\n\t\t"a": {}, // about a\n\t\t"txlens": {\n\t\t\t"command": "/node",\n\t\t\t"args": [\n\t\t\t\t"mcp"\n\t\t\t]\n\t\t}\n\t}\n}',
    ],
    ['{"mcpServers":{"a":{}}}', '{"mcpServers":{"a":{}, "txlens": {"command":"/node","args":["mcp"]}}}'],
  ])('the layout of %j is followed, and restored', ([before, after]) => {
    expect(withEntry(json, before, 'f', entry)).toBe(after);
    expect(withEntry(json, after, 'f', undefined)).toBe(before);
  });

  test.for(['', ' \n', '// nothing yet', '{}'])('%j takes an entry', (text) => {
    const after = withEntry(json, text, 'f', entry);
    expect(json.read(after, 'f')).toEqual({ mcpServers: { txlens: entry } });
    expect(after).toContain(text.replace('{}', ''));
  });

  test.for([
    ['{\n  "a": 1\n  "b": 2\n}', 'f:3:3 is not valid JSON (CommaExpected).'],
    ['{"a"： 1}', 'f:1:5 is not valid JSON'],
    ['[]', 'f:1:1 should start a JSON object.'],
    ['{"mcpServers": []}', 'mcpServers at f:1:16 should hold names'],
    ['{"mcpServers": {"txlens": null}}', 'txlens at f:1:27 should hold names'],
    ['{"mcpServers": {},\r\n"mcpServers": {}}', 'mcpServers is set a second time at f:2:1.'],
    ['{"mcpServers": {"txlens": {"args": [],\n"args": []}}}', 'args is set a second time at f:2:1.'],
    [`{"a": ${'['.repeat(100_000)}`, 'f is nested too deeply'],
  ])('refusal %#: names the place', ([text, message]) => {
    expect(() => withEntry(json, text, 'f', entry)).toThrow(message);
  });

  test('a comment is refused for a client that cannot read one', () => {
    expect(() => withEntry(plainJson, '{\n// x\n}', 'f', entry)).toThrow('f:2:1 has a comment');
  });
});

describe('TOML', () => {
  const top = fc.subarray([
    '# note1',
    'model = "m" # note2',
    '',
    'big = 9223372036854775807',
    'f = 1.0  ',
    ' \t',
    'at = 2027-01-08T01:02:03.123456Z',
    "s = '''\n[mcp_servers.txlens]\n'''",
  ]);
  const tables = fc.shuffledSubarray([
    '# note3\n[mcp_servers.a]\ncommand = "a" # note4\nargs = [\n  "x", # note5\n]',
    '[mcp_servers."txlens.old"]\n  command = \'C:\\a\'\n',
    '[projects."/张"]\ntrust_level = "trusted"\n# note6',
    '[[hooks]]\nx = { y = 1 }\n\n',
  ]);

  test('install, a move and uninstall give back the same bytes', async () => {
    const end = fc.constantFrom('', '\n');
    const keeps = fc.property(top, tables, end, lineEnds, entries, entries, (keys, rest, last, lineEnd, one, two) => {
      const text = ([...keys, ...rest].join('\n') + last).replaceAll('\n', lineEnd);
      expect(survives(tomlFormat, text, one, two)).toBe(text);
    });
    await fc.assert(keeps, { numRuns: 300 });
  });

  test.for([
    'mcp_servers = { a = { command = "a" } } # note1\n',
    'mcp_servers.a.command = "a" # note1\n',
    '[mcp_servers]\n# note1\na = { command = "a" }\n',
    '[mcp_servers]\ntxlens.command = "old"\n# note1\na.command = "a"\n',
    '[mcp_servers]\ntxlens = { command = "old" }\n# note1\na.command = "a"\n',
    '[mcp_servers.txlens]\ncommand = "old"\n[mcp_servers.txlens.env]\n# note1\n[mcp_servers.a]\ncommand = "a"',
    '[ mcp_servers . "txlens" ]\ncommand = "old"\n\n# note1\n[mcp_servers.a]\ncommand = "a"\n',
  ])('%j is edited', (text) => {
    const after = survives(tomlFormat, text, { ...entry, env: { A: 'b' } }, { command: '/moved' });
    expect(parse(after)).toEqual({ mcp_servers: { a: { command: 'a' } } });
    expect(after).toContain('# note1');
  });

  test("uninstall takes the entry's inner tables, wherever they are", () => {
    const text =
      '[mcp_servers.txlens]\ncommand = "x"\n# of b\n[b]\nx = 1\n\n[mcp_servers.txlens.tools.runSql]\nok = true\n';
    expect(withEntry(tomlFormat, text, 'f', undefined)).toBe('# of b\n[b]\nx = 1\n');
  });

  test.for([
    ['a = 1\ntoken = "s3cret\n', /^f:2:\d+ is not valid TOML \((?!.*s3cret)/s],
    ['[mcp_servers.a]\n[mcp_servers.a]\n', /^f:2:\d+ is not valid TOML/],
    ['\n[[mcp_servers]]\n', /^mcp_servers at f:2 should hold names/],
  ])('%j is refused with its place', ([text, message]) => {
    expect(() => withEntry(tomlFormat, text, 'f', entry)).toThrow(message);
  });
});
