import type { ClusterChoice } from '../core/seata/seata.ts';

/** What a row or a page is about. A row's menu offers the commands for its kind. */
interface Subjects {
  environment: { env: string };
  transaction: { xid: string; name?: string | undefined; env?: string | undefined; nameSpaceDetail?: ClusterChoice };
  /** `service` is group/interface:version, and `method` a name or a signature. */
  method: { service: string; method: string };
}

export type Subject = { [Kind in keyof Subjects]: { kind: Kind } & Subjects[Kind] }[keyof Subjects];

/** A command gets the clicked row from a menu, the subject itself from a link, and nothing from the palette. */
export function subjectOf<Kind extends keyof Subjects>(kind: Kind, given: unknown): Subjects[Kind] | undefined {
  const subject = (given as { node?: { subject?: Subject } } | undefined)?.node?.subject ?? given;
  return (subject as Subject | undefined)?.kind === kind ? (subject as Subjects[Kind]) : undefined;
}
