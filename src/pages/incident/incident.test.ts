import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { core, scratchFolder } from '../../../test/support/core.ts';
import { diagnose } from '../../core/diagnosis/diagnose.ts';
import { evidenceSchema, type Case, type Evidence } from '../../core/diagnosis/evidence.ts';
import { incidentCalls } from '../../worker/incidents.ts';
import { incidentBody } from './body.ts';
import { incidentOf } from './incident.ts';
import { toMarkdown } from './markdown.ts';

function sample(change: (one: Case, evidence: Evidence) => void = () => {}): Evidence {
  const evidence = evidenceSchema.parse(JSON.parse(readFileSync('media/sample.txlens.json', 'utf8')));
  change(evidence.cases[0], evidence);
  return evidence;
}
const shown = (evidence: Evidence) => incidentOf({ ...diagnose(evidence), evidence });
const lanes = (evidence: Evidence) =>
  shown(evidence).transactions[0].timeline.lanes.map(
    ({ name, cells }) => `${name}: ${cells.flatMap((cell = []) => cell.map(({ text }) => text)).join(', ')}`,
  );

test('the timeline has a lane for each branch, also one that the coordinator no longer lists', () => {
  expect(lanes(sample())).toEqual([
    'Transaction: Start, Blocked a request, RollbackFailed(12)',
    'orders: Registered, No longer open',
    'stock: Registered, Found a dirty row, Phase two failed, Rows are dirty',
    'account: Registered, Rows are clean',
  ]);
});

test('with no log, no time is made up', () => {
  const evidence = sample((one) => (one.signs = []));
  expect(shown(evidence).transactions[0].timeline.columns.slice(0, -1)).toEqual(['+0ms', 'Time not known']);
  expect(lanes(evidence)[1]).toBe('stock: Registered, Rows are dirty');
});

test('of many branches the dirty one stays in the picture, and the page says how many are left out', () => {
  const evidence = sample(({ signs }) => {
    const [first] = signs;
    signs.unshift(
      ...Array.from({ length: 100 }, (_, at) => ({ ...first, branchId: `${at + 1}`, time: first.time! + at * 100 })),
    );
  });
  const { timeline } = shown(evidence).transactions[0];
  expect(lanes(evidence).at(-1)).toMatch(/^stock: .*Rows are dirty$/);
  expect(timeline.columns.length).toBeLessThanOrEqual(7);
  expect(timeline.note).toBe('83 more are not shown.');
});

test('what could not be read comes before the evidence', () => {
  const evidence = sample((one) => one.gaps.push({ what: 'No log.', mend: 'Mend it.', failed: true }));
  expect(incidentBody(shown(evidence), { origin: 'live', values: 'plain' })).toMatch(/Incomplete.*No log\..*Timeline/s);
});

test("a server's text adds no element to the page, and no line or cell to the Markdown", async () => {
  const pieces = fc.constantFrom('<b>', '"', '`', '```', '|', '\n', '\r', '# ', '[a](b)', ' ', 'x', '绿');
  const withText = (text: string) =>
    shown(
      sample((one, evidence) => {
        evidence.env = one.transaction!.transactionName = one.transaction!.applicationId = text;
        one.locks[1].pk = one.undo[0].database = one.undo[0].rows[0].live!.quantity = one.signs.at(-2)!.line = text;
      }),
    );
  const shapes = (text: string) => {
    const incident = withText(text);
    const withoutCode = (cell: string) => cell.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, 'CODE');
    const lines = toMarkdown(incident)
      .replace(/^(`{3,})text\n.*?\n\1$/gms, 'BLOCK')
      .split('\n');
    return {
      tags: incidentBody(incident, { origin: 'live', values: 'plain' }).match(/<\/?\w+/g),
      lines: lines.map((line) => (line.startsWith('|') ? line.split(/(?<!\\)\|/) : [line]).map(withoutCode)),
    };
  };
  const clean = shapes('x');
  await fc.assert(
    fc.property(fc.array(pieces), (text) => {
      expect(shapes(`${text.join('')}x`)).toEqual(clean);
    }),
  );
});

test('a saved file is masked for the fields that any environment names, on the page and for a model', async () => {
  const file = join(scratchFolder(), 'backup.json');
  writeFileSync(file, JSON.stringify({ ...sample(), masked: false }));
  const tools = core({ lab: { 'seata.url': '127.0.0.1:1', mask_fields: 'quantity' } });
  const caller = { signal: new AbortController().signal, notify() {} };
  const page = await incidentCalls(tools.host).incident({ question: { file }, origin: 'file' }, caller);
  expect(page.revealedBody).toContain('>148<');
  for (const text of [page.body, page.markdown, page.evidence, await tools.text('diagnoseTransaction', { file })]) {
    expect(text).toContain('******');
    expect(text).not.toMatch(/(?<![\d.:])148(?!\d)/);
  }
});
