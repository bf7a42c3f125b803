// Finds the secrets among an environment's settings, so that no error or log line repeats them.
import { isSecretAttachment } from '../dubbo/secret-names.ts';
import { isRecord, textOrDigits } from '../text/json.ts';
import { noteSecret } from '../text/known-secrets.ts';
import type { Environment } from './environment.ts';

/** Where commands take one: sshpass -p, --password, TOKEN=, a header, curl -u and a URL. */
const inCommand =
  /(?:sshpass +-p *|(?:password|passwd|pwd|pass|secret|token|key)(?:=|: *)|--(?:password|token) +|Bearer +|(?:-u +|--user +|:\/\/)['"]?[^\s:/]+:(?!\d+\b))(?:'([^']+)'|"([^"]+)"|([^\s'"]+(?=@)|[^\s'"&;]+))/gi;

/** Every account has these two names, wherever it stands. */
function noteAccounts(settings: unknown): void {
  if (Array.isArray(settings)) return settings.forEach(noteAccounts);
  if (!isRecord(settings)) return;
  noteSecret(textOrDigits(settings.password), textOrDigits(settings.username));
  Object.values(settings).forEach(noteAccounts);
}

export function noteSecretsOf(env: Environment): void {
  noteAccounts(env);
  for (const [name, value] of Object.entries(env.callDefaults.attachments)) {
    if (isSecretAttachment(name)) noteSecret(value);
  }
  for (const { from } of env.logs) {
    for (const [, single, double, bare] of 'command' in from ? from.command.matchAll(inCommand) : []) {
      noteSecret(single ?? double ?? bare);
    }
  }
}
