import { describe, expect, test } from 'vitest';
import { freePort } from '../lab/processes.ts';
import { httpServer, tcpServer, type Answer } from '../stand-ins/listen.ts';
import { generatedStore, recordedStore, seataAt, standInCoordinator, standInNamingServer } from '../stand-ins/seata.ts';
import { core, testOwner } from '../support/core.ts';

const reads: [string, object][] = [
  ['getTCNameSpaces', {}],
  ['queryGlobalSession', {}],
  ['getAbnormalSessions', {}],
  ['queryGlobalLock', {}],
  ['checkGlobalLock', { xid: 'a:1:2', branchId: '3' }],
];

async function failuresOf(settings: Record<string, unknown>) {
  const { problem } = core({ test: settings });
  const problems = await Promise.all(reads.map(([tool, input]) => problem(tool, input)));
  return [...new Set(problems.map(({ kind, cause }) => `${kind}: ${cause.replace(/http:\/\/[\d.:]+/, 'URL')}`))];
}

describe('every Seata tool fails, and none gives an empty list, for', () => {
  test.for<[string, Answer, string]>([
    ['a 404', [404, '<h1>Not Found</h1>'], 'bad-reply: URL did not answer as Seata does: it sent HTTP 404.'],
    [
      'an HTML page',
      [200, '<!DOCTYPE html>Sign in'],
      'bad-reply: URL did not answer as Seata does: it sent an HTML page.',
    ],
    ['an empty body', [200, ''], 'bad-reply: URL did not answer as Seata does: it sent text that is not JSON.'],
    ['other JSON', [200, { data: [] }], 'bad-reply: URL did not answer as Seata does: it sent JSON of another shape.'],
    [
      'a redirect',
      [302, '', { location: '/sso' }],
      'bad-reply: URL did not answer as Seata does: it sent a redirect (HTTP 302).',
    ],
    ['an error inside HTTP 200', [200, { code: '500', total: 0, data: [] }], 'server: URL reported error "500".'],
    ['a 500', [500], 'server: URL failed (HTTP 500).'],
    ['a 403', [403], 'login: URL denied access (HTTP 403).'],
  ])('%s', async ([, answer, failure]) => {
    expect(await failuresOf(seataAt(await httpServer(testOwner(), () => answer)))).toEqual([failure]);
  });

  test('a closed port', async () => {
    expect(await failuresOf({ 'seata.url': `127.0.0.1:${await freePort()}` })).toEqual([
      'unreachable: Cannot reach URL (ECONNREFUSED).',
    ]);
  });

  test('a server that stays silent, or stops in the middle of a reply', async () => {
    for (const start of ['', 'HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{']) {
      const server = await tcpServer(testOwner(), (socket) => socket.once('data', () => socket.write(start)));
      expect(await failuresOf({ ...seataAt(server), timeout: 200 })).toEqual([
        'timeout: URL did not answer within 200 ms.',
      ]);
    }
  });

  test('a port that is not HTTP', async () => {
    const server = await tcpServer(testOwner(), (socket) =>
      socket.once('data', () => socket.write('\xda\xda\x01binary')),
    );
    expect(await failuresOf(seataAt(server))).toEqual(['bad-reply: URL does not speak HTTP.']);
  });

  test('a wrong or missing password', async () => {
    const naming = await standInNamingServer(testOwner(), {});
    expect(await failuresOf({ ...seataAt(naming), 'seata.password': 'wrong' })).toEqual([
      'login: URL rejected the user name or password of seata.',
    ]);
    expect(await failuresOf({ 'seata.url': naming.url })).toEqual(['login: URL wants a login.']);
  });
});

test.for<[object, RegExp]>([
  [
    { timeStart: '2027/01/05' },
    /timeStart is not a time.*\nNext: Write it as yyyy-MM-dd HH:mm:ss, which is read in Asia\/Shanghai/,
  ],
  [{ timeEnd: '2027-02-30 00:00:00' }, /timeEnd is not a time/],
  [{ timeStart: '2027-01-02', timeEnd: '2027-01-01' }, /timeStart is after timeEnd/],
  [{ paramDto: { tabelName: 'stock' } }, /Unknown argument paramDto.tabelName.\nNext: Did you mean tableName\?/],
  [{ paramDTO: {} }, /Did you mean paramDto\?/],
  [{ pageSize: 101 }, /paramDto.pageSize: Too big.*100/],
  [{ branchId: '12x' }, /paramDto.branchId: expected digits only/],
  [{ branchId: 6224837590218675000 }, /may have rounded.*\nNext: Pass the original digits as a string/],
  [{ pk: '138****5678' }, /masked value/],
  [{ env: 'tset' }, /no environment named tset.\nNext: Did you mean test\?/],
])('bad input %j is refused before any request', async ([input, message]) => {
  const coordinator = await standInCoordinator(testOwner(), recordedStore('db'));
  expect(await core({ test: seataAt(coordinator) }).text('queryGlobalLock', input)).toMatch(message);
  expect(coordinator.requests).toEqual([]);
});

async function throughProxy(intercept: (url: URL) => Answer | void, store = generatedStore('db', 1000)) {
  const owner = testOwner();
  const coordinator = await standInCoordinator(owner, store);
  const proxy = await httpServer(owner, async (url) => {
    const answer = intercept(url);
    if (answer) return answer;
    const response = await fetch(coordinator.url + url.pathname + url.search);
    return [response.status, await response.text()];
  });
  return core({ test: seataAt(proxy) });
}

test('a failure on a later page leaves a result that says what is missing', async () => {
  const { text } = await throughProxy((url) => (url.searchParams.get('pageNum') === '6' ? [500] : undefined));
  expect(await text('queryGlobalLock', { pk: '3' })).toMatch(
    /^At least 0 locks.*\nINCOMPLETE: Read 388 of 1000 rows.*HTTP 500/,
  );
});

test('a row that moves up into a page already read is found by a second pass', async () => {
  const store = generatedStore('db', 1000);
  const firstOfPageFive = store.locks[400].pk;
  const { value } = await throughProxy((url) => {
    if (url.searchParams.get('pageNum') === '5' && store.locks.length === 1000) store.locks.shift();
  }, store);
  expect(await value('queryGlobalLock', { pk: firstOfPageFive })).toMatchObject({ total: 1, incomplete: [] });
});

test('rows that keep going away make the result incomplete', async () => {
  const store = generatedStore('db', 1000);
  const { value } = await throughProxy(() => void store.locks.shift(), store);
  expect((await value('queryGlobalLock', { pk: '3' })).incomplete).toEqual([expect.stringContaining('Rows changed')]);
});

test('where the store cannot list locks, those of the known transactions are given as incomplete', async () => {
  const message = 'only three parameters of tableName,pk,resourceId or Xid are supported';
  const { value } = await throughProxy(
    (url) =>
      url.pathname.includes('globalLock') && !url.searchParams.has('xid')
        ? [200, { code: '0001', message }]
        : undefined,
    recordedStore('file'),
  );
  expect(await value('queryGlobalLock', { tableName: 'stock', pk: 202 })).toMatchObject({
    total: 1,
    incomplete: [expect.stringMatching(/in Redis.*3 of the 3 known transactions.*Give an xid/)],
  });
});
