import { t } from '@vscode/l10n';
import type * as z from 'zod';
import type { HttpReply } from '../http.ts';
import { Problem } from '../problem.ts';
import { isRecord, parseOrNothing } from '../text/json.ts';

export const jsonOf = ({ text }: HttpReply): unknown => parseOrNothing(text);

function notSeata(base: string, what: string): Problem {
  const next = t`Set seata.url to a coordinator (port 7091 up to Seata 2.4, then 8091) or a NamingServer (8081). A console that runs alone and Seata 1.4 or older have no such API.`;
  return new Problem('bad-reply', t`${base} did not answer as Seata does: it sent ${what}.`, next);
}

function statusProblem(base: string, status: number): Problem {
  if (status === 400) {
    const next = t`Seata refuses a filter that looks like a script. Leave that filter out.`;
    return new Problem('server', t`${base} refused the query (HTTP 400).`, next);
  }
  if (status === 401 || status === 403) {
    const next = t`Check seata.username and seata.password, and any gateway in front of Seata.`;
    return new Problem('login', t`${base} denied access (HTTP ${status}).`, next);
  }
  if (status >= 500) {
    const next = t`Look in its log. Its store, or the coordinator behind it, may be down.`;
    return new Problem('server', t`${base} failed (HTTP ${status}).`, next);
  }
  return notSeata(base, status >= 300 && status < 400 ? t`a redirect (HTTP ${status})` : `HTTP ${status}`);
}

/** Seata also reports failure with HTTP 200, in the reply's own `code`. */
function codeProblem(base: string, { code, message }: Record<string, unknown>): Problem {
  const detail = typeof message === 'string' ? message : undefined;
  if (detail?.includes('only three parameters')) {
    const next = t`Give an xid, or tableName, pk and resourceId together.`;
    return new Problem('unsupported', t`${base} keeps its locks in Redis, which cannot list them.`, next);
  }
  return new Problem('server', t`${base} reported error ${JSON.stringify(code)}.`, t`Look in its log.`, detail);
}

/** Gives the reply's content, or throws what is wrong with it. Nothing unexpected passes for an empty list. */
export function readReply<T>(base: string, reply: HttpReply, schema: z.ZodType<T>): T {
  if (reply.status !== 200) throw statusProblem(base, reply.status);
  const json = jsonOf(reply);
  if (json === undefined) throw notSeata(base, /^\s*</.test(reply.text) ? t`an HTML page` : t`text that is not JSON`);
  if (isRecord(json) && 'code' in json && json.code !== '200') throw codeProblem(base, json);
  const parsed = schema.safeParse(json);
  if (!parsed.success) throw notSeata(base, t`JSON of another shape`);
  return parsed.data;
}
