// Logins on disk. They are read for every request, so a running process has a new one at once.
import { hash } from 'node:crypto';
import { readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { homeFolder } from '../../config/home.ts';
import { writePrivately } from '../../private-file.ts';
import { attempt, isMissingFile, Problem } from '../../problem.ts';
import { parseLogin, type Credentials } from './credentials.ts';
import { needsLogin, type Site } from './site.ts';

const headerValue = z.string().regex(/^\P{Cc}+$/u);
const bound = z.object({ version: z.literal(1), address: z.string() });
const ourFile = bound.extend({ cookie: headerValue.optional(), authorization: headerValue.optional() });
const firstUse = bound.extend({ sha256: z.string() });
const theirFile = z.object({ credential: z.string() });

const pathOf = ({ env }: Pick<Site, 'env'>, ending = '.json') =>
  join(homeFolder(), 'logins', encodeURIComponent(env) + ending);

const write = (path: string, { address }: Site, content: object) =>
  writePrivately(path, `${JSON.stringify({ version: 1, address, ...content }, undefined, 2)}\n`);

/** A parser's own error would quote the file. */
async function load<T>(site: Site, path: string, schema: z.ZodType<T>) {
  try {
    const [text, { mtimeMs }] = await Promise.all([readFile(path, 'utf8'), stat(path)]);
    return { content: schema.parse(JSON.parse(text.trim())), at: mtimeMs };
  } catch (error) {
    return isMissingFile(error) ? undefined : needsLogin(site, t`The saved login in ${path} cannot be read.`);
  }
}

/** Dubbo-MCP's file does not say where its login is from, so it stays with the address that it was first sent to. */
async function belongsHere(site: Site, credential: string): Promise<boolean> {
  const path = pathOf(site, '.dubbo-mcp.json');
  const sha256 = hash('sha256', credential);
  const first = await load(site, path, firstUse);
  if (first && 'content' in first && first.content.sha256 === sha256) return first.content.address === site.address;
  // Dubbo-MCP's own configuration names this address, which must do where the home folder cannot be written.
  await attempt(write(path, site, { sha256 }));
  return true;
}

/** The newer of our login and Dubbo-MCP's, if it is for this address. */
export async function savedLogin(site: Site): Promise<Credentials | undefined> {
  const ours = await load(site, pathOf(site), ourFile);
  if (ours instanceof Problem) throw ours;
  const own = ours?.content.address === site.address ? ours : undefined;
  const theirs = site.dubboMcpLogin ? await load(site, site.dubboMcpLogin, theirFile) : undefined;
  if (theirs instanceof Problem) {
    if (!own) throw theirs;
  } else if (theirs && theirs.at > (own?.at ?? 0) && (await belongsHere(site, theirs.content.credential))) {
    return inherited(site, theirs.content.credential, site.dubboMcpLogin!);
  }
  return own?.content ?? (site.cookie ? inherited(site, site.cookie, 'admin_cookie') : undefined);
}

function inherited(site: Site, text: string, where: string): Credentials {
  try {
    return parseLogin(text, site.address);
  } catch {
    throw needsLogin(site, t`The saved login in ${where} cannot be read.`);
  }
}

export const forgetLogin = (env: string) => rm(pathOf({ env }), { force: true });

/** Gives the file's path. */
export async function saveLogin(site: Site, credentials: Credentials): Promise<string> {
  await write(pathOf(site), site, credentials);
  return pathOf(site);
}
