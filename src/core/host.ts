import { LiveConfiguration } from './config/live-configuration.ts';
import type { Approver } from './pipeline/approval.ts';
import { auditFile, auditPath, type Audit } from './pipeline/audit.ts';
import type { Host } from './pipeline/execute.ts';

/** The faces differ only in how they ask a person, and in whether one file replaces the usual configuration. */
export function createHost(approver: Approver, configFile?: string): Host {
  // A read needs no home folder.
  const audit: Audit = async (entry) => auditFile(auditPath())(entry);
  return { configuration: new LiveConfiguration(configFile), approver, audit };
}
