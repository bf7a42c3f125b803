// Which certificates are trusted, and what to say of one that is not.
import { readFileSync } from 'node:fs';
import { getCACertificates } from 'node:tls';
import { t } from '@vscode/l10n';
import { codeOf, messageOf, Problem } from '../problem.ts';

function certificatesIn(file: string): string[] {
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    throw new Problem(
      'config',
      t`Cannot read ${file} (${codeOf(error)}).`,
      t`Check ca_file, and the file's permissions.`,
    );
  }
  const found = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  if (found) return found;
  const next = t`Give ca_file a PEM file. To make one from a binary .cer file, run: ${'openssl x509 -inform der -in ca.cer -out ca.pem'}`;
  throw new Problem('config', t`${file} holds no PEM certificate.`, next);
}

/** Node's own with NODE_EXTRA_CA_CERTS, the system's, and the environment's. */
export const authorities = (caFile: string | undefined) => [
  ...new Set([
    ...getCACertificates('default'),
    ...getCACertificates('system'),
    ...(caFile ? certificatesIn(caFile) : []),
  ]),
];

/** Undefined for a failure that has nothing to do with a certificate. It goes by words, as mysql2 replaces the code. */
export function certificateProblem(server: string, error: unknown): Problem | undefined {
  const [why = ''] = messageOf(error).split(';');
  if (why.startsWith('Hostname/IP does not match')) {
    const next = t`Use the host name that the certificate was issued for.`;
    return new Problem('unreachable', t`The certificate of ${server} is for another host.`, next);
  }
  if (/^certificate (has expired|is not yet valid)/.test(why)) {
    const next = t`Have it renewed, and check this machine's clock.`;
    return new Problem('unreachable', t`The certificate of ${server} is not valid today (${why}).`, next);
  }
  if (!/^(self.signed|unable to (get|verify) .*) certificate|^certificate signature failure/.test(why))
    return undefined;
  const next = t`Set ca_file to a PEM file with your company's CA and any intermediate one, or add the CA to the system's store.`;
  return new Problem('unreachable', t`The certificate of ${server} is from no trusted authority (${why}).`, next);
}
