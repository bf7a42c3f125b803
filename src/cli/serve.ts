import { t } from '@vscode/l10n';
import type { Host } from '../core/pipeline/execute.ts';
import { noteSecret } from '../core/text/known-secrets.ts';
import { newSecret } from '../loopback.ts';
import { serveHttp } from '../mcp/http.ts';
import { onStop } from './stop.ts';

export async function serve(host: Host, port: number): Promise<void> {
  const chosen = process.env.TXLENS_TOKEN?.trim();
  const token = chosen || newSecret();
  noteSecret(token);
  const server = await serveHttp(host, { port, token });
  console.log(`Streamable HTTP  ${server.origin}/mcp`);
  console.log(`SSE              ${server.origin}/sse`);
  console.log(`Authorization    Bearer ${chosen ? '$TXLENS_TOKEN' : token}`);
  if (!chosen) console.error(t`This token is new. Set TXLENS_TOKEN to keep one across restarts.`);
  onStop(() => server.close());
}
