import { describe, expect, test } from 'vitest';
import { parseOrNothing } from '../../src/core/text/json.ts';
import { recordedNacos, releases, standInNacos } from '../stand-ins/nacos.ts';
import { testOwner } from '../support/core.ts';

const byPort = (a: { port: number }, b: { port: number }) => a.port - b.port;

/** Instances come in no fixed order. */
const parse = (text: string) =>
  parseOrNothing(text) === undefined
    ? text
    : JSON.parse(text, (_, value) => (value?.[0]?.port ? value.toSorted(byPort) : value));

describe.for(releases)('the stand-in answers with a part of what Nacos %s did', (release) => {
  test.for(recordedNacos(release))('$name: $path', async ({ path, as, form, status, body }) => {
    const nacos = await standInNacos(testOwner(), release, 'all');
    nacos.dev.load(release);
    const headers: Record<string, string> = { authorization: as === 'expired' ? 'Bearer stale' : `Bearer ${as}.0` };
    const request = form ? { method: 'POST', body: form } : { headers: as === 'nobody' ? {} : headers };
    const response = await fetch(`${nacos.url}/nacos${path}`, request);
    const answer = parse((await response.text()).replace('reader.0', '<token>'));
    expect(answer).not.toEqual({});
    expect({ status, body: parse(JSON.stringify(body)) }).toMatchObject({ status: response.status, body: answer });
  });
});
