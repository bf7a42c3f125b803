// The Java admin, up to 0.6. It makes a call through a Dubbo consumer of its own, with that consumer's defaults.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { HttpReply } from '../../http.ts';
import { Problem } from '../../problem.ts';
import type { Call } from '../backend.ts';
import { erased } from '../java/types.ts';
import { parseProvider, type Provider } from '../registry/provider.ts';
import { keyOf, urlOf } from '../selection.ts';
import { parseKey, showKey } from '../service-key.ts';
import { thrownIn } from '../transport/failures.ts';
import { mayHaveRun } from '../transport/protocol.ts';
import { toArguments } from './arguments.ts';
import { jsonOf, type AdminClient } from './client.ts';
import { allPages, cannotCarry, toDefinition, type Flavor } from './flavor.ts';
import { toResult } from './result.ts';

/** The most that Spring gives. */
const PAGE_SIZE = 2000;

const text = z.string().nullish();
const row = z.object({ service: z.string(), appName: text, group: text, version: text });
const names = z.array(z.union([z.string().transform((service) => ({ service })), row]));
// Early releases have no pages.
const page = z.union([
  z.array(row).transform((content) => ({ content, totalElements: content.length })),
  z.object({ content: z.array(row), totalElements: z.number() }),
]);
const detail = z.object({
  providers: z.array(z.object({ url: z.string(), parameters: text, application: text })),
  metadata: z.looseObject({}).nullish(),
});

function failure(client: AdminClient, reply: HttpReply): Problem {
  const { label } = client;
  const said = client.messageIn(reply) ?? '';
  const thrown = thrownIn(label, said);
  if (thrown) return thrown;
  // Dubbo prints all of a provider's parameters.
  const brief = said.replace(/\?\S+=\S+|\{.*\}/g, '');
  if (said.startsWith('Failed to check the status')) {
    return new Problem('unreachable', t`${label} found no provider. Nothing was sent.`, t`Start its provider.`, brief);
  }
  if (/Invoke remote method timeout|TimeoutException|DEADLINE_EXCEEDED/.test(said)) {
    return mayHaveRun(
      'timeout',
      t`The provider did not answer in time, and ${label} may have tried three times.`,
      brief,
    );
  }
  if (/No provider available|Connection refused|failed to connect|is closed|UNAVAILABLE/i.test(said)) {
    return mayHaveRun('unreachable', t`${label} could not reach a provider.`, brief);
  }
  return mayHaveRun('server', t`${label} failed (HTTP ${reply.status}).`, brief);
}

/** Null comes as no body, and a String or a byte[] bare. Only a String has a charset. */
function valueIn(reply: HttpReply, { method }: Call): unknown {
  const contentType = reply.headers['content-type'] ?? '';
  const returns = erased(method.returns);
  if (!contentType && reply.bytes.length === 0) return null;
  if (returns === 'byte[]' || contentType === 'text/plain')
    return reply.bytes.toString(returns === 'java.lang.String' ? 'utf8' : 'base64');
  if (contentType.startsWith('text/plain')) return reply.bytes.toString();
  const json = jsonOf(reply);
  // A gateway may have replaced our Accept header.
  return returns === 'java.lang.String' && typeof json !== 'string' ? reply.bytes.toString() : json;
}

export function javaAdmin(client: AdminClient): Flavor {
  const { label } = client;
  const reports = new WeakMap<Provider, object>();

  return {
    keys: async () =>
      (await client.get('/services', {}, names)).map((one) => {
        const key = parseKey(one.service);
        return 'group' in one || 'version' in one
          ? { ...key, group: one.group || key.group, version: one.version || key.version }
          : key;
      }),

    async owners() {
      const rows = await allPages(label, async (number) => {
        const query = { pattern: 'service', filter: '*', page: number, size: PAGE_SIZE };
        const { content, totalElements } = await client.get('/service', query, page);
        return { items: content, total: totalElements };
      });
      return rows.flatMap(({ service, appName }) =>
        (appName?.split(/, */) ?? []).map((application) => ({ service: parseKey(service).service, application })),
      );
    },

    async providers(key) {
      const path = `/service/${encodeURIComponent(showKey(key).replaceAll('/', '*'))}`;
      const { providers, metadata } = await client.get(path, {}, detail);
      const all = providers.map(({ url, parameters, application }): Provider => {
        const read = parseProvider(url.includes('?') ? url : `${url}?${parameters ?? ''}`);
        if (!read)
          throw new Problem(
            'bad-reply',
            t`${label} lists a provider of ${showKey(key)} with no address.`,
            t`Look in its log.`,
          );
        const provider = {
          ...read,
          version: key.version,
          group: key.group,
          application: application ?? read.application,
        };
        if (metadata) reports.set(provider, metadata);
        return provider;
      });
      // One that registers both by interface and by application is listed for each.
      return [...new Map(all.map((provider) => [urlOf(provider), provider])).values()];
    },

    async definition(_service, provider) {
      const report = reports.get(provider);
      return report && toDefinition(report, label);
    },

    prepare(call) {
      const [attachment] = Object.keys(call.attachments);
      if (attachment !== undefined) throw cannotCarry(label, t`the attachment ${attachment}`);
      if (call.tag) throw cannotCarry(label, t`a tag`);
      if (call.isPinned) throw cannotCarry(label, t`a choice of provider`);
      if (call.timeout !== undefined) throw cannotCarry(label, t`a timeout`);
      const body = {
        service: keyOf(call.service, call.providers[0]!),
        method: call.method.name,
        parameterTypes: call.method.parameters.map(erased),
        params: toArguments(call, 'java', label),
      };
      return {
        warning: t`dubbo-admin repeats a call that times out, which over dubbo:// is after one second by default. This call can run up to three times.`,
        async send(zone, signal) {
          const started = performance.now();
          const reply = await client.call('/test', body, client.site.timeout, signal);
          const elapsedMs = Math.round(performance.now() - started);
          if (reply.status !== 200) throw failure(client, reply);
          const value = valueIn(reply, call);
          if (value === undefined) throw mayHaveRun('bad-reply', t`${label} could not pass the reply on.`);
          return { provider: label, elapsedMs, read: () => toResult(value, call, zone) };
        },
      };
    },
  };
}
