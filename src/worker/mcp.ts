import type { Host } from '../core/pipeline/execute.ts';

async function start(host: Host) {
  const [{ serveHttp }, { newSecret }] = await Promise.all([import('../mcp/http.ts'), import('../loopback.ts')]);
  const token = newSecret();
  return { token, origin: (await serveHttp(host, { port: 0, token })).origin };
}

export function mcpCalls(host: Host) {
  let server: ReturnType<typeof start> | undefined;
  return { serveMcp: () => (server ??= start(host)) };
}
