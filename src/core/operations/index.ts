import { t } from '@vscode/l10n';
import type { Configuration } from '../config/configuration.ts';
import { Problem } from '../problem.ts';
import { suggest } from '../text/suggest.ts';
import { analyzeUndoLog } from './analyze-undo-log.ts';
import { checkGlobalLock } from './check-global-lock.ts';
import { confirmAndGetKey } from './confirm-and-get-key.ts';
import { diagnoseTransaction } from './diagnose-transaction.ts';
import { dubboGetServiceDetail } from './dubbo-get-service-detail.ts';
import { dubboInvoke } from './dubbo-invoke.ts';
import { dubboListEnvs } from './dubbo-list-envs.ts';
import { dubboListServices } from './dubbo-list-services.ts';
import { dubboSwitchEnv } from './dubbo-switch-env.ts';
import { getAbnormalSessions } from './get-abnormal-sessions.ts';
import { getServerLogFile } from './get-server-log-file.ts';
import { getTCNameSpaces } from './get-tc-name-spaces.ts';
import { healthCheck } from './health-check.ts';
import type { Operation } from './operation.ts';
import { queryGlobalLock } from './query-global-lock.ts';
import { queryGlobalSession } from './query-global-session.ts';
import { aliases, repairs } from './repairs.ts';
import { runSql } from './run-sql.ts';

/** The table. MCP, the command line and the reference page all come from it. */
export const operations: Operation[] = [
  diagnoseTransaction,
  healthCheck,
  analyzeUndoLog,
  getServerLogFile,
  runSql,
  getAbnormalSessions,
  queryGlobalSession,
  queryGlobalLock,
  checkGlobalLock,
  getTCNameSpaces,
  ...Object.values(repairs),
  confirmAndGetKey,
  dubboListServices,
  dubboGetServiceDetail,
  dubboInvoke,
  dubboListEnvs,
  dubboSwitchEnv,
];

/** Those that some environment can use. The others still run when called, and say what is missing. */
export function usableOperations(configuration: Configuration): Operation[] {
  const isRepair = (operation: Operation) => operation.uses === 'seata' && operation.effect !== 'read';
  return operations.filter(
    (operation) => !operation.uses || configuration.offers(operation.uses, { forChange: isRepair(operation) }),
  );
}

export function findOperation(name: string): Operation | Problem {
  const names = operations.map((operation) => operation.name);
  return (
    operations[names.indexOf(aliases.get(name) ?? name)] ??
    new Problem('usage', t`There is no tool named ${name}.`, suggest(name, names))
  );
}
