import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRecord, parseOrNothing } from '../../core/text/json.ts';
import { DRAIN_MS, readLines, toLine } from '../lines.ts';
import { MAX_MESSAGE_BYTES, notJson, notJsonRpc, tooLarge } from '../messages.ts';
import { readAnnouncements, type Announcement } from './announcements.ts';
import { answerWithoutWindow, interrupted, noWindow, switchForgotten, tooEarly, type Message } from './answers.ts';
import { bestFirst, hasSameWorkspace, type Wishes } from './choose.ts';
import { openLink, type Reply } from './link.ts';

const LOOK_EVERY_MS = 500;
/** How long calls wait for a window to come back, before another is taken or they fail. */
const RELOAD_MS = 10_000;

const send = (message: unknown) => void process.stdout.write(toLine(message));

/** Lines pass through as they are, so numbers keep their digits. Only initialize is ever repeated. */
class Relay {
  readonly #wishes: Wishes;
  #greeting: unknown;
  #link: Socket | undefined;
  #reloadsUntil = 0;
  /** Requests by id: those that no window has seen, and those that one has yet to answer. */
  readonly #waiting = new Map<unknown, { request: Message; line: string }>();
  readonly #inFlight = new Map<unknown, Message>();
  /** A switch ends with its window. A call that counts on it must not go to the active environment instead. */
  #switch: 'none' | 'made' | 'forgotten' = 'none';

  constructor(wishes: Wishes) {
    this.#wishes = wishes;
  }

  get isBusy(): boolean {
    return this.#waiting.size + this.#inFlight.size > 0;
  }

  receive(line: string | undefined): void {
    if (line === undefined) return send(tooLarge);
    const json = parseOrNothing(line);
    if (!isRecord(json) || json.jsonrpc !== '2.0') return send(json === undefined ? notJson : notJsonRpc);
    const message: Message = json;
    if (message.id !== undefined && message.method !== undefined) return this.#request(message, line);
    if (message.method === 'notifications/cancelled') {
      for (const open of [this.#waiting, this.#inFlight]) open.delete(message.params?.requestId);
    }
    this.#link?.write(`${line}\n`);
  }

  #request(request: Message, line: string): void {
    if (request.method === 'initialize') {
      const isFirst = this.#greeting === undefined;
      this.#greeting = request.params ?? {};
      if (isFirst) void this.#findWindow();
    }
    if (this.#link) this.#forward(this.#link, request, line);
    else if (request.method === 'ping') send(answerWithoutWindow(request));
    else if (this.#greeting === undefined) send(tooEarly(request));
    else this.#waiting.set(request.id, { request, line });
  }

  #forward(link: Socket, request: Message, line: string): void {
    const { method, params } = request;
    const takesDefault = method === 'tools/call' && !params?.arguments?.env && params?.name !== 'dubbo_list_envs';
    if (takesDefault && this.#switch === 'forgotten') return send(switchForgotten(request));
    this.#inFlight.set(request.id, request);
    link.write(`${line}\n`);
  }

  readonly #fromWindow = (line: string, { id, result }: Reply): void => {
    const isSwitch = this.#inFlight.get(id)?.params?.name === 'dubbo_switch_env';
    if (isSwitch && result?.isError === false) this.#switch = 'made';
    this.#inFlight.delete(id);
    process.stdout.write(`${line}\n`);
  };

  async #findWindow(): Promise<void> {
    for (let round = 0; ; round++) {
      const { previous } = this.#wishes;
      const isReloading = Date.now() < this.#reloadsUntil;
      const windows = (await readAnnouncements()).filter((one) => !isReloading || hasSameWorkspace(one, previous));
      for (const window of bestFirst(windows, this.#wishes)) {
        const link = await openLink(window.id, this.#greeting, this.#fromWindow);
        if (link) return this.#attach(window, link, { hasListed: round > 0 || previous !== undefined });
      }
      if (!isReloading) {
        if (round === 0) console.error(noWindow());
        for (const { request } of this.#waiting.values()) send(answerWithoutWindow(request));
        this.#waiting.clear();
      }
      await sleep(LOOK_EVERY_MS);
    }
  }

  #attach(window: Announcement, link: Socket, { hasListed }: { hasListed: boolean }): void {
    this.#link = link.on('close', () => this.#detach(window));
    if (hasListed) {
      for (const list of ['tools', 'prompts']) send({ jsonrpc: '2.0', method: `notifications/${list}/list_changed` });
    }
    for (const { request, line } of this.#waiting.values()) this.#forward(link, request, line);
    this.#waiting.clear();
  }

  #detach(window: Announcement): void {
    this.#link = undefined;
    for (const request of this.#inFlight.values()) send(interrupted(request));
    this.#inFlight.clear();
    if (this.#switch === 'made') this.#switch = 'forgotten';
    this.#wishes.previous = window;
    this.#reloadsUntil = Date.now() + RELOAD_MS;
    void this.#findWindow();
  }
}

/** Relays stdio to an editor window. The process ends with its client, and the window then drops that client's calls. */
export function relayStdio(own?: string): void {
  const relay = new Relay({ own, cwd: process.cwd() });
  readLines(process.stdin, MAX_MESSAGE_BYTES, (line) => relay.receive(line));
  process.stdout.on('error', () => process.exit());
  async function leave(): Promise<void> {
    const deadline = Date.now() + DRAIN_MS;
    while (relay.isBusy && Date.now() < deadline) await sleep(20);
    process.stdout.write('', () => process.exit());
  }
  process.stdin.on('end', () => void leave());
}
