import { LiveConfiguration } from './config/live-configuration.ts';
import type { Approver } from './pipeline/approval.ts';
import { auditFile, auditPath } from './pipeline/audit.ts';
import type { Host } from './pipeline/execute.ts';

/** The faces differ only in how they ask a person, and in whether one file replaces the usual configuration. */
export function createHost(approver: Approver, configFile?: string): Host {
  const audit = auditFile(auditPath());
  return { configuration: new LiveConfiguration(configFile), approver, audit };
}
