// A call's document, on a backend in this process that answers with whatever a test sets.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { clearHistory } from '../../src/core/calls/history.ts';
import type { Backend, Call } from '../../src/core/dubbo/backend.ts';
import { parseDefinition } from '../../src/core/dubbo/java/definition.ts';
import { overloadsLike } from '../../src/core/dubbo/java/types.ts';
import type { Provider } from '../../src/core/dubbo/registry/provider.ts';
import type { ApprovalRequest } from '../../src/core/pipeline/approval.ts';
import { auditPath } from '../../src/core/pipeline/audit.ts';
import type { Json } from '../../src/core/text/json.ts';
import { invokeCalls } from '../../src/worker/invoke.ts';
import { core } from '../support/core.ts';

const signatures = [
  ['find', 'long'],
  ['find', 'java.lang.String'],
  ['getMany', 'java.lang.String', 'long[]'],
  ['getOrder', 'a.Order'],
  ['save', 'a.Order'],
];
const order = {
  id: 'long',
  paid: 'boolean',
  state: 'a.State',
  token: 'java.lang.Long',
  items: 'java.util.List<a.Item>',
  counts: 'java.util.Map<a.State, java.lang.Integer>',
};
const definition = parseDefinition(
  JSON.stringify({
    methods: signatures.map(([name, ...parameterTypes]) => ({ name, parameterTypes, returnType: 'java.lang.Object' })),
    types: [
      { type: 'a.Order', properties: order },
      { type: 'a.Item', properties: { sku: 'java.lang.String' } },
      { type: 'a.Gift', properties: { sku: 'java.lang.String', note: 'java.lang.String' } },
      { type: 'a.State', enums: ['NEW', 'PAID'] },
    ],
  }),
  'test',
);

const sent: Call[] = [];
let answers: Json[] = [];
let gaps: string[] = [];
const provider = { protocol: 'dubbo', host: 'p', port: 1, tags: [], methods: [] } as unknown as Provider;
const backend: Backend = {
  label: 'test',
  interfaces: async () => ({ found: ['a.Shop'], incomplete: [] }),
  summaries: async () => ({ found: [], incomplete: [] }),
  providers: async (service) => ({ found: service === 'a.Shop' ? [provider] : [], incomplete: gaps }),
  definition: async () => definition,
  obstacle: () => undefined,
  prepare: (call) => ({
    async send() {
      sent.push(call);
      return { provider: 'p:1', elapsedMs: 3, read: () => answers.shift() ?? null };
    },
  }),
};
vi.mock('../../src/core/dubbo/open-backend.ts', () => ({ openBackend: () => backend }));

const pages: ApprovalRequest[] = [];
const registry = 'zookeeper://127.0.0.1:1';
const { host } = core(
  { a: { registry }, b: { registry, data_masking: false, mask_fields: 'sku' } },
  async (request) => pages.push(request) > 0,
);
const calls = invokeCalls(host);
const caller = { signal: new AbortController().signal, notify() {} };

const call = (method: string, args: string, more = '') =>
  `{"format": 1, "service": "a.Shop", "method": "${method}", "args": [${args}]${more}}`;
const run = (text: string, envs = ['a'], secrets = {}) =>
  calls.runCall({ text, to: envs.map((env) => ({ env, secrets })) }, caller);

async function marks(text: string): Promise<string[]> {
  const { remarks } = await calls.checkCall(text, caller);
  return remarks.map(({ offset, length, message }) => `${text.slice(offset, offset + length)} ← ${message}`);
}

beforeEach(async () => {
  [sent.length, pages.length, answers, gaps] = [0, 0, [], []];
  await clearHistory();
});

describe('checks', () => {
  test.for([
    [call('getOrder', '{"items": [{"sku": "a"}, {"skv": 1}]}'), '"skv" ← args[0].items[1].skv is not a field'],
    [call('getOrder', '{"counts": {"PAYD": 1}}'), '"PAYD" ← args[0].counts.PAYD (key) is not a constant'],
    [call('getOrder', '{"counts": [{"key": "NEW", "value": 0.5}]}'), '0.5 ← args[0].counts[0] does not fit'],
    [call('getMany', '"a", 1, true'), 'true ← args[1][1] does not fit long'],
    [call('find', '"7"'), '"find" ← The arguments fit more than one find'],
    [call('fnid', ''), '"fnid" ← The service has no method fnid'],
    [call('find', '1').replace('Shop', 'Shoq'), '"a.Shoq" ← test has no service'],
    [call('find', '1', ', "env": "prod"'), '"env" ← A call\'s file cannot say where'],
    [call('find', '1', ', "provider": "p:1"'), '"provider" ← A call\'s file cannot say where'],
    [call('find', '1', ', "timout": 1'), '"timout" ← A call has no key timout. Did you mean timeout?'],
    [call('find', '1', ', "attachments": {"group": "x"}'), '"attachments" ← The attachment group is Dubbo'],
    [call('find', '1', ', "args": [2]'), '"args" ← The key args is written twice'],
    [call('find(String)', '"\uFFFD"'), 'could not be decoded'],
    [call('find', '1，2'), 'This is not valid JSON'],
    [call('find', '\n<<<<<<< HEAD\n1'), 'Resolve the merge conflict'],
    ['{"format": 2, "other": 1}', '2 ← This call has format 2, and this TxLens reads format 1. Update TxLens.'],
    ['{"format": 1}', 'A call needs a service and a method'],
    ['[]', 'does not state a known format'],
    ['['.repeat(100_000), 'nested over 64 levels'],
    [' '.repeat(200_001), 'holds 200000 characters at most'],
  ])('case %# is marked where it is wrong, and is not sent', async ([text, expected]) => {
    expect(await marks(text)).toEqual([expect.stringContaining(expected)]);
    expect(String(await run(text).catch(String))).toMatch(/✖|Nothing was sent/);
    expect(sent).toEqual([]);
  });

  test('the editor marks a call exactly when running it would be refused', async () => {
    const values = fc.constantFrom('1', '"7"', '1.5', 'null', 'true', '"PAID"', '[]', '[{"sku": 1}]', '{"NEW": 1}');
    const fields = fc.dictionary(fc.constantFrom('id', 'paid', 'state', 'items', 'counts', 'typo'), values, {
      maxKeys: 2,
    });
    await fc.assert(
      fc.asyncProperty(fields, async (given) => {
        const text = call(
          'getOrder',
          `{${Object.entries(given)
            .map(([key, value]) => `"${key}": ${value}`)
            .join()}}`,
        );
        const [before, isMarked] = [sent.length, (await marks(text)).length > 0];
        await run(text);
        expect(sent.length - before).toBe(isMarked ? 0 : 1);
      }),
      { numRuns: 60 },
    );
    expect(sent.length).toBeGreaterThan(5);
  });

  test('no damage makes a feature throw, and none of them calls a method', async () => {
    const whole = call('getOrder', '{"items": [{"sku": "a"}], /* c */ "counts": {"NEW": 1}, "token": 5}');
    const place = fc.nat(whole.length);
    const junk = fc.string({ unit: fc.constantFrom(...'{}[]",:/*\\\n-1e.a中'.split('')), maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(place, fc.nat(5), junk, place, async (at, cut, added, offset) => {
        const text = whole.slice(0, at) + added + whole.slice(at + cut);
        expect(String(await marks(text))).not.toContain('TxLens failed');
        await calls.completeCall({ text, offset }, caller);
        calls.takeOutSecrets(text);
        calls.formatCall({ text, tabSize: 2, insertSpaces: true });
      }),
      { numRuns: 200 },
    );
    expect(sent).toEqual([]);
  });

  test('a long keeps every digit, even one that looks rounded', async () => {
    for (const id of [1694000000000087810n, 1694000000000087800n]) {
      await run(calls.formatCall({ text: call('find(long)', String(id)), tabSize: 2, insertSpaces: true }));
      expect(sent.at(-1)!.values).toEqual([id]);
    }
  });

  test('a file of format 1 is read, also with CRLF', () => {
    const text = readFileSync('test/calls/format-1.dubbo.json', 'utf8').replaceAll('\n', '\r\n');
    expect(calls.outlineCall({ text, toRun: true })).toMatchObject({
      service: 'lab.OrderService:2.0.0',
      places: ['attachments.accessToken'],
    });
  });

  test("a new call's sample passes, and masking leaves it alone", async () => {
    const text = await calls.draftCall({ service: 'a.Shop', method: 'getOrder(Order)' }, caller);
    expect(text).toContain('"token": "0"');
    expect(await marks(text)).toEqual([expect.stringContaining('looks like a secret')]);
  });

  test('a signature from Java source finds its overload, or leaves the choice', () => {
    const all = ['f(List<Item>)', 'f(String, long[])', 'f(Order)'].map((signature) => ({ signature }));
    const found = ['f(List<? extends Item>)', 'f(String, long...)', 'f(Model.Order)', 'f(T)', 'f'].map((written) =>
      overloadsLike(written, all).map((one) => all.indexOf(one)),
    );
    expect(found).toEqual([[0], [1], [2], [0, 1, 2], [0, 1, 2]]);
  });
});

test.for([
  [call('getOrder', '{"id": 1, "pa|"}'), '"paid": false', '{"id": 1, "paid": false}'],
  [call('getOrder', '{| "id": 1}'), '"state": "NEW",', '{"state": "NEW", "id": 1}'],
  [call('getOrder', '{"sta|": "PAID"}'), '"state"', '{"state": "PAID"}'],
  [call('getOrder', '{"state": |}'), '"PAID"', '{"state": "PAID"}'],
  [call('getOrder', '{"state": "|"}'), '"PAID"', '{"state": "PAID"}'],
  [call('getOrder', '{"state": "|\n}'), '"PAID"', '{"state": "PAID"\n}'],
  [call('getOrder', '{"paid": t|}'), 'true', '{"paid": true}'],
  [call('getOrder', '{"counts": {|}}'), '"PAID": 0', '{"counts": {"PAID": 0}}'],
  [call('getOrder', '{"items": [|]}'), '{\n  "sku": ""\n}', '[{\n  "sku": ""\n}]'],
  [call('getOrder', '{"items": [{"class": "a.Gift", |}]}'), '"note": ""', '"a.Gift", "note": ""}'],
  [call('|', ''), '"find(long)"', '"method": "find(long)", '],
  [call('find', '1', ', |'), '"timeout": 5000', ', "timeout": 5000}'],
])('completion in %s', async ([marked, insert, expected]) => {
  const text = marked.replace('|', '');
  const { span, suggestions } = (await calls.completeCall({ text, offset: marked.indexOf('|') }, caller))!;
  expect(suggestions.map((one) => one.insert)).toContain(insert);
  expect(suggestions.map((one) => one.label)).not.toContain(text.includes('"id"') ? 'id' : 'service');
  expect(text.slice(0, span.offset) + insert + text.slice(span.offset + span.length)).toContain(expected);
});

describe('secrets', () => {
  test.for([
    call('f', '{"user": {"password": "hunter2"}}'),
    call('f', '{"apiKey": ["hunter2"]}'),
    call('f', '"{\\"token\\": \\"hunter2\\"}"'),
    call('f', '"jdbc:mysql://db/shop?password=hunter2"'),
    call('f', '"Bearer hunter2"'),
    call('login(String, String)', '"li", "hunter2"'),
    call('loginByName', '"li", "hunter2"'),
    call('f', '', ', "attachments": {"X-Api-Key": "hunter2"}'),
    call('f', '', ', "password": "hunter2"'),
    call('f', '{\n// "password": "hunter2"\n}'),
    call('f', '/* token=hunter2*/'),
  ])('saving takes one out of %s', (text) => {
    const saved = calls.takeOutSecrets(text);
    expect(saved.text).not.toContain('hunter2');
    expect(calls.takeOutSecrets(saved.text)).toMatchObject({ edits: [], isDoubtful: false });
  });

  test('ordinary values stay, and a damaged file is doubted', () => {
    const text = call('f', '{"phone": "13812345678", "password": "", "tokenType": "a"} // "token": "${secret}"\n');
    expect(calls.takeOutSecrets(text).edits).toEqual([]);
    expect(calls.takeOutSecrets('{"a": 1}}, "password": "hunter2"}').isDoubtful).toBe(true);
  });

  test('only the placeholder is filled in, and its value is on no page and in no log', async () => {
    const text = call('save', '{"items": [{"sku": "${secret}"}, {"sku": "${HOME}"}]}');
    await run(text, ['a'], { 'args[0].items[0].sku': 'hunter2' });
    expect(JSON.stringify(sent[0].values)).toMatch(/hunter2.*\$\{HOME\}/);
    const [{ id }] = (await calls.listHistory()).calls as [{ id: string }];
    for (const kept of [JSON.stringify(pages), readFileSync(auditPath(), 'utf8'), (await calls.recall(id)).text]) {
      expect(kept).toContain('${secret}');
      expect(kept).not.toContain('hunter2');
    }
    await expect(run(text)).rejects.toThrow('This value is masked');
  });
});

test('the history is masked where replies are not, is bounded, and counts what it cannot read', async () => {
  await run(call('getOrder', '{"id": 13812345678, "items": [{"sku": "own field"}]}'), ['b']);
  const folder = join(process.env.TXLENS_HOME!, 'call-history');
  const stored = readFileSync(join(folder, readdirSync(folder)[0]), 'utf8');
  expect(stored).toContain('138****5678');
  expect(stored).not.toMatch(/13812345678|own field/);

  for (let at = 0; at < 120; at++) writeFileSync(join(folder, `${1e12 + at}-old.json`), '{"format": 2}');
  await run(call('find', '1'));
  expect(await calls.listHistory()).toMatchObject({ calls: [{ method: 'find' }, { method: 'getOrder' }], unread: 98 });
  await expect(calls.recall('../config.properties')).rejects.toThrow('no longer in the history');
});

test('a reply that is not whole says so', async () => {
  [gaps, answers] = [['stock did not answer.'], [{ a: 'x'.repeat(6e6), b: 1 }]];
  const [reply] = await run(call('find', '1', ', "fields": ["a", "c"]'));
  expect(reply.match(/(?<=^\/\/ ⚠ )\S+ \S+ \S+/gm)).toEqual([
    'Incomplete: stock did',
    'Only these fields',
    'Not in the',
    'Only the first',
  ]);
});

test('a comparison differs only where the replies do, also behind a mask', async () => {
  answers = [
    { phone: '13800005678', same: '13911112222', '13700001234': 1, sku: 'x' },
    { sku: 'x', '13711111234': 1, same: '13911112222', phone: '13899995678' },
  ];
  const [left, right] = (await run(call('find', '1'), ['a', 'b'])).map((text) => text.split('\n'));
  expect(left[0]).toBe('// The replies differ.');
  expect(left.filter((line, at) => line !== right[at])).toEqual([
    '  "137****1234 #1": 1,',
    '  "phone": "138****5678 #1",',
  ]);
  expect(right).toEqual(expect.arrayContaining(['  "same": "139****2222",', '  "sku": "******"']));
});

test('a large reply has a line for each item, and is still the same JSON', async () => {
  const rows = Array.from({ length: 5000 }, (_, id) => ({ id, tags: ['a', 'b'], more: {} }));
  answers = [{ total: JSON.rawJSON('1.50'), none: [], pages: [{ rows }] }];
  const body = (await run(call('find', '1')))[0].replace(/^\/\/.*\n/gm, '');
  expect(body).toContain('"total": 1.50,\n');
  expect(body).toContain('\n        {"id":7,"tags":["a","b"],"more":{}},\n');
  expect(JSON.parse(body)).toEqual({ total: 1.5, none: [], pages: [{ rows }] });
});
