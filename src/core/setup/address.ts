// An address as people type or paste it, with any login taken out of it.
import { unescape } from 'node:querystring';
import { t } from '@vscode/l10n';
import { databaseAddress } from '../config/jdbc.ts';
import { query, registryAddress, type RegistryAddress } from '../config/registry-address.ts';
import { httpAddresses, showAddress } from '../config/values.ts';
import { mentionsSecret } from '../pipeline/mask.ts';
import { Problem } from '../problem.ts';
import { withoutCredentials } from '../text/redact.ts';
import { refuseVariables, type Draft, type Kind } from './draft.ts';

const MOST_CHARACTERS = 4000;
/** Up to 2.4, Seata serves HTTP this far below the port that applications connect to. */
const CONSOLE_OFFSET = 1000;

const notAnAddress = (expected: string) =>
  new Problem('usage', t`This is not an address that TxLens knows.`, t`Give ${expected}.`);

const unclearLogin = () =>
  new Problem(
    'usage',
    t`The login cannot be told from the rest of this address.`,
    t`Leave the login out. TxLens asks for it.`,
  );

/** Takes off what comes along from a line of YAML, properties or XML, or from a Chinese input method. */
const bare = (typed: string) =>
  typed
    .trim()
    .replace(/^[\w.-]+(\s*=\s*|:\s+)/, '')
    .replace(/[,;]$/, '')
    .replace(/^(["'`])(.*)\1$/s, '$2')
    .replace(/\\(?=[:=])/g, '')
    .replace(/：(?=\/\/|\d+([/?,，]|$))/g, ':')
    .replaceAll('&amp;', '&');

function database(url: string, kinds: Kind[]): Draft[] {
  const found = databaseAddress.read(url);
  if (!found) throw notAnAddress(databaseAddress.expected());
  if (found.dialect === 'unsupported') {
    throw new Problem(
      'unsupported',
      t`TxLens has no driver for ${found.what}.`,
      t`It reads MySQL, MariaDB and PostgreSQL.`,
    );
  }
  const [place = '', parameters = ''] = url.replace(/\/\/[^/?]*@/, '//').split(/\?(.*)/s);
  const kept = parameters
    .split('&')
    .filter((pair) => pair && !/^user=/i.test(pair) && !mentionsSecret(pair.split('=')[0]!));
  const address = kept.length > 0 ? `${place}?${kept.join('&')}` : place;
  return kinds.map((kind) => ({ kind, address, username: found.username, password: found.password }));
}

/** Written anew from what TxLens uses, as Dubbo's URLs also carry tokens and access keys. */
function spell(found: Exclude<RegistryAddress, { kind: 'unsupported' }>): string {
  if (found.kind === 'direct') {
    const providers = found.providers.map(({ protocol, address, service, parameters }) => {
      const kept = Object.fromEntries(parameters.entries().filter(([name]) => !mentionsSecret(name)));
      return `${protocol}://${showAddress(address)}${service ? `/${service}` : ''}${query(kept)}`;
    });
    return providers.join(',');
  }
  if (found.kind === 'nacos') {
    const { urls, namespace, group } = found;
    const { protocol, pathname } = new URL(urls[0]!);
    const hosts = urls.map((url) => url.split('/')[2]).join(',');
    const scheme = protocol === 'https:' ? 'nacos+https' : 'nacos';
    return `${scheme}://${hosts}${pathname === '/nacos' ? '' : pathname}${query({ namespace, group })}`;
  }
  const { hosts, chroot, root, applicationsRoot } = found;
  const isUsual = root === '/dubbo' && applicationsRoot === '/services';
  const roots = isUsual ? {} : { group: root.slice(1), rootPath: applicationsRoot === root ? '' : applicationsRoot };
  return `zookeeper://${hosts.map(showAddress).join(',')}${chroot}${query(roots)}`;
}

function registry(url: string): Draft[] {
  const found = registryAddress.read(url);
  if (!found) throw notAnAddress(registryAddress.expected());
  if (found.kind === 'unsupported') {
    const next = t`Use a zookeeper:// or nacos:// address, or a provider's own: dubbo://host:port.`;
    throw new Problem('unsupported', t`TxLens cannot find Dubbo services through ${found.what}.`, next);
  }
  if (found.kind === 'direct' && url.includes('@')) throw unclearLogin();
  return [{ kind: 'registry', address: spell(found), ...('login' in found && found.login) }];
}

const userInfo = /^(https?:\/\/)?([^:/@]+):(?!\/\/|\d+[/?#,])(.*)@/is;

/** The addresses of the consoles of coordinators that applications reach at these. */
export const consolesOf = (addresses: string) =>
  addresses.replace(/(?<=:)\d{4,5}(?=\s*(,|$))/g, (port) => String(Number(port) - CONSOLE_OFFSET));

function web(text: string, kind: Kind | undefined): Draft[] {
  const parts = text.split(/[,，]\s*(?=https?:)/i);
  const [, , username, password] = parts.map((part) => userInfo.exec(part)).find(Boolean) ?? [];
  const login = username ? { username: unescape(username), password: unescape(password!) } : {};
  const places = parts.map((part) => part.replace(userInfo, '$1').replace(/[?#].*/s, '')).join(',');
  if (places.includes('@')) throw unclearLogin();
  const urls = httpAddresses.read(places);
  if (!urls)
    throw notAnAddress(
      t`an address such as http://127.0.0.1:7091, zookeeper://127.0.0.1:2181 or jdbc:mysql://127.0.0.1:3306/stock`,
    );
  const address = urls.join(',');
  const { port, pathname, protocol } = new URL(urls[0]!);
  if (kind === 'registry' || (!kind && (port === '8848' || pathname === '/nacos'))) {
    // A link from the Nacos console has the namespace after its #.
    const namespace = /[?&]namespace=([\w-]*)/.exec(text)?.[1];
    const scheme = protocol === 'https:' ? 'nacos+https' : 'nacos';
    return [
      { ...registry(`${scheme}://${address.replaceAll(`${protocol}//`, '')}${query({ namespace })}`)[0]!, ...login },
    ];
  }
  const at = (as: Kind, url = address): Draft => ({ kind: as, address: url, ...login });
  if (kind === 'admin') return [at('admin')];
  if (port === '8091') return [at('seata'), at('seata', consolesOf(address))];
  return kind || port === '7091' || urls.length > 1 ? [at('seata')] : [at('seata'), at('admin')];
}

/** With no scheme, only a well-known port says what it is. */
function schemeByPort(text: string, kind: Kind | undefined): string {
  const port = /:(\d+)(?:[/?,，]|$)/.exec(text)?.[1] ?? '';
  const known = { 3306: 'jdbc:mysql', 5432: 'jdbc:postgresql', 8848: 'nacos', 20_880: 'dubbo', 50_051: 'tri' }[port];
  if (kind === 'seata' || kind === 'admin') return 'http';
  if (kind === 'database' || kind === 'store') return known ?? 'jdbc:mysql';
  return known ?? (kind === 'registry' || /^218\d$/.test(port) ? 'zookeeper' : 'http');
}

/** What the address may be, the likeliest first. Only asking the server can tell those apart. `kind` narrows them. */
export function readAddress(typed: string, kind?: Kind): Draft[] {
  if (typed.length > MOST_CHARACTERS) throw notAnAddress(t`an address of at most ${MOST_CHARACTERS} characters`);
  const text = bare(typed);
  const url = /^(jdbc:|[\w+-]+:\/\/)/i.test(text) ? text : `${schemeByPort(text, kind)}://${text}`;
  const among = (...kinds: Kind[]) => kinds.find((one) => one === kind);
  let drafts: Draft[];
  if (/^(jdbc|mysql|mariadb|postgres(ql)?):/i.test(url)) {
    const only = among('database', 'store');
    drafts = database(url, only ? [only] : ['database', 'store']);
  } else {
    drafts = /^https?:/i.test(url) ? web(url, among('seata', 'admin', 'registry')) : registry(url);
  }
  const { address, username } = drafts[0]!;
  refuseVariables(unescape(address), username);
  if (address.includes('@') || withoutCredentials(address) !== address) throw unclearLogin();
  return drafts;
}
