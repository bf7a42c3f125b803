import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { Client } from '../../src/core/pipeline/client.ts';
import { execute } from '../../src/core/pipeline/execute.ts';
import { getServerLogFile } from '../../src/core/operations/get-server-log-file.ts';
import { core, scratchFolder } from '../support/core.ts';

const xid = '10.0.0.1:8091:5576000000000000712';
const line = (time: string, level: string, text: string) => `2027-01-${time}.000 ${level} --- [main] : ${text}\n`;
const failure =
  line('04 10:00:02', 'ERROR', 'request failed') +
  `a.BadException: 库存不足\n\tat a.B.c(B.java:1)\nCaused by: ${xid}\n`;

function logs(files: Record<string, string | Buffer>, keys: (folder: string) => object) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'history'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const tools = core({ lab: { timezone: 'Asia/Shanghai', ...keys(folder) } });
  const texts = async (filter: object) =>
    (await tools.value('getServerLogFile', filter)).entries.map(({ text }: { text: string }) => text);
  return { ...tools, folder, texts };
}

const usual = () =>
  logs(
    {
      'tc.all.log':
        line('04 10:00:01', ' INFO', `begin ${xid}`) + failure + line('04 10:00:03', ' WARN', `other ${xid}9`),
      'tc.error.log': failure,
      'history/tc.all.2027-01-03.0.log.gz': gzipSync(line('03 09:00:00', ' INFO', `earlier ${xid}`)),
      'order.out': line('04 10:00:05', 'DEBUG', 'An ERROR is mentioned'),
      'order.out.1': line('02 10:00:00', ' INFO', 'rolled'),
    },
    (folder) => ({ 'seata.logs': `${folder}/tc.{all,error}.log`, 'application.order.logs': `${folder}/order.out` }),
  );

test('an xid is found in current, rolled and gzipped files, with its stack trace, once', async () => {
  const { text, folder } = usual();
  expect((await text('getServerLogFile', { xid })).replaceAll(folder, '')).toMatchInlineSnapshot(`
    "3 matching entries in 5 logs, the newest first.
    <data>
    == coordinator: /tc.all.log
    2027-01-04 10:00:02.000 ERROR --- [main] : request failed
    a.BadException: 库存不足
      at a.B.c(B.java:1)
    Caused by: 10.0.0.1:8091:5576000000000000712
    2027-01-04 10:00:01.000  INFO --- [main] : begin 10.0.0.1:8091:5576000000000000712
    == coordinator: /history/tc.all.2027-01-03.0.log.gz
    2027-01-03 09:00:00.000  INFO --- [main] : earlier 10.0.0.1:8091:5576000000000000712
    </data>"
  `);
});

test.for<[object, string[]]>([
  [{ level: 'warning' }, ['other', 'request']],
  [{ level: 'ERROR' }, ['request']],
  [{ keyword: 'badexception' }, ['request']],
  [{ keyword: '库存' }, ['request']],
  [{ keyword: 'a.*' }, []],
  [{ xid: '5576000000000000712', level: 'ERROR' }, ['request']],
  [{ timeStart: '2027-01-03', timeEnd: '2027-01-04T02:00:01Z' }, ['begin', 'earlier']],
  [{ source: 'order' }, ['An', 'rolled']],
  [{ limit: 2 }, ['An', 'other']],
])('%j', async ([filter, expected]) => {
  expect((await usual().texts(filter)).map((text: string) => /: (\w+)/.exec(text)![1])).toEqual(expected);
});

test.for([
  [
    'CRLF and a byte order mark',
    '\uFEFF2027-01-04 10:00:00,123 ERROR boom\r\n\tat x\r\n2027-01-04 10:00:01,000 INFO ok\r\n',
  ],
  [
    'colours',
    '\x1B[2m2027-01-04 10:00:00.123\x1B[0;39m \x1B[31mERROR\x1B[0;39m boom\n\tat x\n\x1B[2m2027-01-04 10:00:01.000 INFO ok',
  ],
  [
    'a pod prefix and an offset',
    '[pod/a/b] 2027-01-04T02:00:00.123456Z ERROR boom\n\tat x\n[pod/a/b] 2027-01-04T02:00:01Z INFO ok',
  ],
  ['the level first', '[ERROR] [2027/01/04 10:00:00] boom\n\tat x\n[INFO] [2027/01/04 10:00:01] ok'],
  [
    'JSON',
    '{"@timestamp":"2027-01-04T10:00:00.1+08:00","message":"boom\\n\\tat x","level":"ERROR"}\n{"level":"INFO","message":"ERROR ok"}',
  ],
])('a log with %s', async ([, content]) => {
  const { value } = logs({ 'a.log': content }, (folder) => ({ 'seata.logs': folder }));
  const found = await value('getServerLogFile', {
    level: 'ERROR',
    timeStart: '2027-01-04 10:00',
    timeEnd: '2027-01-04 10:00',
  });
  expect(found).toMatchObject({
    incomplete: [],
    entries: [{ text: expect.stringMatching(/^[\d[{][^\r]*boom[^\r]*at x(?!.*ok)/s) }],
  });
});

test('entries with no date are kept, and the reply says that they were not filtered', async () => {
  const { text } = logs({ 'a.log': '10:00:00.123 ERROR boom\n' }, (folder) => ({ 'seata.logs': folder }));
  expect(await text('getServerLogFile', { timeEnd: '2020-01-01' })).toMatch(/INCOMPLETE: .* carry no date[^]*boom/);
});

test('what cannot be read is named, and is never an empty result', async () => {
  const files = { 'a.log': failure, 'a.log.1.gz': gzipSync(failure.repeat(9)).subarray(0, 40), 'a.log.2.zip': 'PK' };
  const { value } = logs(files, (folder) => ({ 'seata.logs': `${folder}/a.log, ${folder}/b.log` }));
  expect((await value('getServerLogFile', { xid })).incomplete.toSorted()).toEqual(
    [/a\.log\.1\.gz \(Z_BUF_ERROR/, /a\.log\.2\.zip \(only plain and gzip/, /b\.log \(no file matches/].map((form) =>
      expect.stringMatching(form),
    ),
  );
  const broken = core({ lab: { 'seata.logs_command': 'echo no route to host >&2; exit 255 # hunter2' } });
  const reply = await broken.text('getServerLogFile');
  expect(reply).toMatch(/^No log could be read[^]*ended with 255: no route to host/);
  expect(reply).not.toContain('hunter2');
});

test('several commands are read, and nothing of a call reaches one', async () => {
  const { texts, folder } = logs({ one: failure, two: line('04 11:00:00', 'INFO', `$(id) ${xid}`) }, (at) => ({
    'seata.logs_command': `cat ${at}/one; (env; echo "$@"; cat) > ${at}/seen`,
    'seata.logs_command.second': `cat ${at}/two`,
  }));
  expect(await texts({ xid })).toHaveLength(2);
  expect(await texts({ keyword: '$(id)' })).toHaveLength(1);
  expect(readFileSync(join(folder, 'seen'), 'utf8')).not.toContain('$(id)');
});

test('cancelling a call ends its command and what that started', async () => {
  const { host, folder } = logs({}, (at) => ({ 'seata.logs_command': `sleep 60 & echo $! > ${at}/pid; wait` }));
  const cancel = new AbortController();
  const call = execute(host, getServerLogFile, {}, { client: new Client('test'), signal: cancel.signal });
  const pid = await vi.waitFor(() => /\d+/.exec(readFileSync(join(folder, 'pid'), 'utf8'))![0]);
  cancel.abort();
  expect(await call).toMatchObject({ problem: { kind: 'cancelled' } });
  const state = () => spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout;
  await expect.poll(state).toMatch(/^(Z.*)?\s*$/);
});

const saved = (content: string | Buffer) =>
  logs({ 'a.log': content }, (folder) => ({ 'seata.logs': `${folder}/a.log` }));

test.for<[string, string | Buffer]>([
  ['not UTF-8', Buffer.from(`\uFEFF${failure}`, 'utf16le')],
  ['not UTF-8', Buffer.from(failure, 'utf16le').swap16()],
  ['CR alone', failure.replaceAll('\n', '\r')],
])('a log that is %s is never taken for one with no match', async ([cause, content]) => {
  expect((await saved(content).problem('getServerLogFile', { xid })).detail).toContain(cause);
});

test('a GBK log gives its xids, and says that its Chinese is lost', async () => {
  const { value } = saved(Buffer.from(failure.replace('库存不足', '\xBF\xE2\xB4\xE6'), 'latin1'));
  const incomplete = [expect.stringContaining('not UTF-8')];
  expect(await value('getServerLogFile', { xid })).toMatchObject({ entries: { length: 1 }, incomplete });
  expect(await value('getServerLogFile', { keyword: '库存' })).toMatchObject({ entries: [], incomplete });
});

test('zeros that truncation left, and a no-break space in a time, lose no entry', async () => {
  const pasted = line('04\u00A010:00:03', ' INFO', xid);
  const { texts } = saved(`${'\0'.repeat(300)}\n${failure}${pasted}`);
  expect(await texts({ xid })).toEqual([pasted.trimEnd(), failure.trimEnd()]);
});
