// Holds the stand-in for dubbo-admin to what the real ones answered.
import { expect, test } from 'vitest';
import { recorded, standInAdmin } from '../stand-ins/admin.ts';
import { testOwner } from '../support/core.ts';

test.each(['java', 'go'] as const)('the stand-in answers as the real %s admin did', async (flavor) => {
  const { url, token } = await standInAdmin(testOwner(), flavor);
  const exchanges = recorded(flavor);
  expect(exchanges.length).toBeGreaterThan(40);
  for (const { path, body, login, status, type, reply } of exchanges) {
    const secret = login === 'good' ? token : 'stale';
    const credentials = flavor === 'java' ? { authorization: secret } : { cookie: `session=${secret}` };
    const headers = { accept: 'text/plain, application/json', ...(login !== 'none' && credentials) };
    const answer = await fetch(url + path, { headers, ...(body && { method: 'POST', body }) });
    const text = (await answer.text()).replace(token, 'TOKEN');
    expect({
      path,
      status: answer.status,
      type: answer.headers.get('content-type')?.split(';')[0],
      reply: typeof reply === 'string' ? text : JSON.parse(text),
    }).toEqual({ path, status, type: type?.split(';')[0], reply });
  }
});
