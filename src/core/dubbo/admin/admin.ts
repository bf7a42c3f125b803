import { t } from '@vscode/l10n';
import type { AdminSettings } from '../../config/dubbo-settings.ts';
import type { Environment } from '../../config/environment.ts';
import { Problem } from '../../problem.ts';
import type { Backend } from '../backend.ts';

export function openAdmin(_env: Environment, _settings: AdminSettings): Backend {
  const next = t`Use a zookeeper:// or nacos:// address, or a provider's own: dubbo://host:port.`;
  throw new Problem('unsupported', t`TxLens cannot find Dubbo services through ${'dubbo-admin'}.`, next);
}
