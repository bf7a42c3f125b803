// How an environment's servers are reached from inside a company's network.
import { isAbsolute } from 'node:path';
import { t } from '@vscode/l10n';
import { fromHome } from './home.ts';
import { withAsciiColons, type ValueKind } from './values.ts';

export interface Network {
  /** It may hold a login. Undefined leaves the choice to the proxy variables. */
  proxy?: string | undefined;
  noProxy?: string[] | undefined;
  caFile?: string | undefined;
}

export const proxyAddress: ValueKind<string> = {
  read(value) {
    const written = value.includes('@') ? value : withAsciiColons(value);
    const url = URL.parse(written.includes('://') ? written : `http://${written}`);
    // A password with / or # in it would pass for the end of the host.
    if (!url || !/^https?:$/.test(url.protocol) || url.pathname + url.search + url.hash !== '/') return undefined;
    return /%(?![\da-f]{2})/i.test(url.href) ? undefined : url.href;
  },
  expected: () => t`an address such as http://user:password@proxy.example.com:3128, with the login percent-encoded`,
};

/** A desktop app starts TxLens in any folder, so a relative path would mean nothing. */
export const wholePath: ValueKind<string> = {
  read: (value) => [fromHome(value)].find(isAbsolute),
  expected: () => t`a file's whole path, such as ~/certs/company.pem`,
};
