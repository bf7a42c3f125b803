import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { QueuedReads } from './queued-reads.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const reads = new QueuedReads<string>();
  const sent: { resolve: (text: string) => void; reject: (why: string) => void; signal: AbortSignal }[] = [];
  function read(key = 'a') {
    const stop = new AbortController();
    const reply = reads.read(key, stop.signal, (signal) => {
      const request = { ...Promise.withResolvers<string>(), signal };
      signal.addEventListener('abort', () => request.reject(signal.reason));
      sent.push(request);
      return request.promise;
    });
    return {
      reply: reply.catch((error: unknown) => `failed: ${String(error)}`),
      cancel: () => stop.abort('cancelled'),
    };
  }
  async function answer(at: number, text: string) {
    sent[at].resolve(text);
    await vi.advanceTimersByTimeAsync(0);
  }
  return { read, sent, answer };
}

test('those who come during a request share the next one, and another key does not wait', async () => {
  const { read, sent, answer } = setUp();
  const callers = [read(), read(), read(), read('b')];
  expect(sent).toHaveLength(2);
  await answer(0, 'old');
  await answer(1, 'other');
  await answer(2, 'new');
  expect(await Promise.all(callers.map(({ reply }) => reply))).toEqual(['old', 'new', 'new', 'other']);
  expect(sent).toHaveLength(3);
  expect(vi.getTimerCount()).toBe(0);
});

test('a request goes on until the last of its callers cancels', async () => {
  const { read, sent, answer } = setUp();
  const [, leader, second, third] = [read(), read(), read(), read()];
  leader.cancel();
  await answer(0, 'old');
  second.cancel();
  expect(await Promise.all([leader.reply, second.reply])).toEqual(['failed: cancelled', 'failed: cancelled']);
  expect(sent[1].signal.aborted).toBe(false);
  third.cancel();
  expect(sent[1].signal.aborted).toBe(true);
});

test('nothing is sent for waiters who have all left, and a later one does not inherit their cancellation', async () => {
  const { read, sent, answer } = setUp();
  read();
  const waiter = read();
  await vi.advanceTimersByTimeAsync(0);
  waiter.cancel();
  await vi.advanceTimersByTimeAsync(0);
  expect(vi.getTimerCount()).toBe(0);
  const late = read();
  await answer(0, 'old');
  await answer(1, 'new');
  expect(await late.reply).toBe('new');
  expect(sent.map(({ signal }) => signal.aborted)).toEqual([false, false]);
});

test('a failure stays with the callers of its own request', async () => {
  const { read, sent, answer } = setUp();
  const [first, second] = [read(), read()];
  sent[0].reject('down');
  expect(await first.reply).toBe('failed: down');
  await answer(1, 'up');
  expect(await second.reply).toBe('up');
});

test('a request that hangs does not hold up the next', async () => {
  const { read, sent, answer } = setUp();
  const [first, second] = [read(), read()];
  await vi.advanceTimersByTimeAsync(500);
  const third = read();
  await answer(0, 'late');
  expect(sent).toHaveLength(2);
  await answer(1, 'new');
  await answer(2, 'newer');
  expect(await Promise.all([first.reply, second.reply, third.reply])).toEqual(['late', 'new', 'newer']);
});
