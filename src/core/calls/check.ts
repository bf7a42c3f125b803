// What the editor marks in a call. The checks of a real call are the judge: nothing here knows a rule of Java's.
import { t } from '@vscode/l10n';
import { findNodeAtLocation, type Node } from 'jsonc-parser';
import type { Definition } from '../dubbo/java/definition.ts';
import type { Inspector, Place } from '../dubbo/java/inspection.ts';
import { showType, type JavaType } from '../dubbo/java/types.ts';
import { prepareCall, type CallInput } from '../operations/dubbo-invoke.ts';
import type { Context } from '../pipeline/context.ts';
import { attempt, isProblem, type Problem, type ProblemKind } from '../problem.ts';
import { sentences } from '../text/sentences.ts';
import { readCall, type CallDocument } from './document.ts';
import { PLACEHOLDER, secretsIn } from './secrets.ts';
import { spanOf, START, type Span } from './syntax.ts';

/** Does work that reads an environment's services and types, and calls none of them. */
export type ReadTypes = <T>(work: (context: Context) => Promise<T>) => Promise<T>;

export interface Remark extends Span {
  severity: 'Error' | 'Warning' | 'Information';
  message: string;
}

const MOST_REMARKS = 100;
const MOST_HINTS = 2000;

/** The other kinds say that the call could not be checked. */
const ownFaults = new Set<ProblemKind>(['usage', 'not-found', 'unsupported']);

export async function inspect(call: CallInput, readTypes: ReadTypes) {
  const values: { place: Place; type: JavaType }[] = [];
  const faults: { place: Place; problem: Problem }[] = [];
  const seen: { isServed: boolean; definition?: Definition | undefined } = { isServed: false };
  const inspector: Inspector = {
    onDefinition: (definition) => Object.assign(seen, { isServed: true, definition }),
    onValue: (place, type) => values.push({ place, type }),
    onFault: (place, problem) => faults.push({ place, problem }),
  };
  const failure = await attempt(readTypes((context) => prepareCall(call, context, inspector)));
  return { ...seen, values, faults, failure: isProblem(failure) ? failure : undefined };
}

type Inspection = Awaited<ReturnType<typeof inspect>>;

const words = ({ message, next }: Problem) => sentences(message, next);

/** Of an object or a list only the bracket is marked, or its lines would hide the faults in them. */
const marked = (node: Node): Span => ({ offset: node.offset, length: node.children?.length ? 1 : node.length });

function typeRemarks(root: Node, { faults, failure, isServed, definition }: Inspection): Remark[] {
  const remarks = faults.flatMap(({ place, problem }): Remark[] => {
    const node = findNodeAtLocation(root, place.steps) ?? root;
    if (!place.isKey && node.value === PLACEHOLDER) return [];
    return [{ ...marked(place.isKey ? node.parent!.children![0]! : node), severity: 'Error', message: words(problem) }];
  });
  const at = marked(findNodeAtLocation(root, [isServed ? 'method' : 'service']) ?? root);
  if (failure && !ownFaults.has(failure.kind)) {
    remarks.push({ ...at, severity: 'Warning', message: t`The arguments were not checked. ${words(failure)}` });
  } else if (failure) {
    if (faults.length === 0) remarks.push({ ...at, severity: 'Error', message: words(failure) });
  } else if (!definition) {
    const message = t`The provider publishes no metadata, so the fields were not checked. It drops a misspelt one.`;
    remarks.push({ ...at, severity: 'Information', message });
  }
  return remarks;
}

/** Each value's Java type, to show after the value or its opening bracket. */
function hintsFor(root: Node, { values }: Inspection) {
  const hints = new Map<number, string>();
  for (const { place, type } of values.slice(0, MOST_HINTS)) {
    const node = place.isKey || place.isGathered ? undefined : findNodeAtLocation(root, place.steps);
    if (node) hints.set(node.offset + marked(node).length, showType(type));
  }
  return [...hints].map(([offset, type]) => ({ offset, type }));
}

function ownRemarks(document: CallDocument): Remark[] {
  const message = t`This looks like a secret. Saving puts ${PLACEHOLDER} in its place.`;
  return [
    ...document.faults.map((fault): Remark => ({ ...spanOf(fault), severity: 'Error', message: words(fault.problem) })),
    ...secretsIn(document).map((secret): Remark => ({ ...spanOf(secret), severity: 'Warning', message })),
  ];
}

export async function checkCall(text: string, readTypes: ReadTypes) {
  const document = readCall(text);
  const { root, call, damage } = document;
  const remarks = ownRemarks(document);
  const inspection = call && (await inspect(call, readTypes));
  if (inspection && !damage) remarks.push(...typeRemarks(root!, inspection));
  const more = remarks.splice(MOST_REMARKS).length;
  if (more > 0) remarks.push({ ...START, severity: 'Warning', message: t`${more} more problems are not marked.` });
  return { remarks, hints: inspection ? hintsFor(root!, inspection) : [] };
}
