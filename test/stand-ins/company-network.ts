// A private CA, a gateway and a proxy, all on loopback.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { scratchFolder } from '../support/core.ts';
import { listen } from './listen.ts';

interface Certificate {
  cert: string;
  key: string;
}

const serverWith = (tls: Certificate | undefined) => (tls ? createHttpsServer(tls) : createServer());

export function privateCa() {
  const cwd = scratchFolder();
  function create(name: string, ...more: string[]) {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const args = ['req', '-x509', ...key, '-days', '2', '-subj', `/CN=${name}`, '-out', `${name}.pem`, ...more];
    execFileSync('openssl', args, { cwd, stdio: 'pipe' });
    const [certFile, keyFile] = [join(cwd, `${name}.pem`), join(cwd, `${name}.key`)];
    return { certFile, keyFile, cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8') };
  }
  const file = create('ca').certFile;
  let count = 0;
  /** `names` is written like DNS:a.test,IP:127.0.0.1. */
  const issue = (names: string) =>
    create(
      `server${count++}`,
      '-CA',
      'ca.pem',
      '-CAkey',
      'ca.key',
      '-addext',
      `subjectAltName=${names}`,
      '-addext',
      'basicConstraints=CA:FALSE',
    );
  return { file, issue };
}

function pass(incoming: IncomingMessage, response: ServerResponse, port: number | string, path: string) {
  const { method, headers } = incoming;
  const outgoing = request({ host: '127.0.0.1', port, path, method, headers, agent: false }, (reply) =>
    reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
  );
  incoming.pipe(outgoing.on('error', () => response.writeHead(502).end()));
}

/** Serves a stand-in under a path prefix, with TLS or on another loopback address. */
export function gateway(
  owner: AsyncDisposableStack,
  target: { port: number },
  { prefix = '', tls, host }: { prefix?: string; tls?: Certificate; host?: string },
) {
  const server = serverWith(tls).on('request', (incoming, response) => {
    if (incoming.url!.startsWith(`${prefix}/`))
      pass(incoming, response, target.port, incoming.url!.slice(prefix.length));
    else response.writeHead(404).end();
  });
  return listen(owner, server, 0, host);
}

/** Whatever host is asked for, it connects to that port of 127.0.0.1. `seen` lists the hosts. */
export async function standInProxy(owner: AsyncDisposableStack, login?: string, tls?: Certificate) {
  const seen: string[] = [];
  const isAllowed = ({ headers }: IncomingMessage) =>
    !login || headers['proxy-authorization'] === `Basic ${Buffer.from(login).toString('base64')}`;
  const server = serverWith(tls)
    .on('request', (incoming, response) => {
      if (!isAllowed(incoming)) return void response.writeHead(407).end();
      const { hostname, port, pathname, search } = new URL(incoming.url!);
      seen.push(hostname);
      pass(incoming, response, port, pathname + search);
    })
    .on('connect', (incoming, client) => {
      if (!isAllowed(incoming)) return void client.end('HTTP/1.1 407 Login\r\n\r\n');
      const { hostname, port } = new URL(`any://${incoming.url}`);
      seen.push(hostname);
      const target = connect(Number(port), '127.0.0.1', () => {
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        client.pipe(target).pipe(client);
      }).on('error', () => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'));
    });
  return { ...(await listen(owner, server)), seen };
}
