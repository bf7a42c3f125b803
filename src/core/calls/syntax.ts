// JSON with comments, as a tree that knows where each value stands. Numbers keep their digits.
import { t } from '@vscode/l10n';
import { applyEdits, format, parseTree, printParseErrorCode, visit, type Node, type ParseError } from 'jsonc-parser';
import { orUndefined, Problem } from '../problem.ts';
import { oneLine } from '../text/data.ts';
import { looksRounded, parseExact } from '../text/json.ts';

const MAX_CHARACTERS = 200_000;
const MAX_NESTING = 64;

export interface Span {
  offset: number;
  length: number;
}

export interface Fault extends Span {
  problem: Problem;
}

export interface Syntax {
  text: string;
  /** As much as could be read. */
  root: Node | undefined;
  comments: Span[];
  /** The first only, as the others mostly follow from it. */
  damage: Fault | undefined;
}

export const START: Span = { offset: 0, length: 1 };
export const spanOf = ({ offset, length }: Span): Span => ({ offset, length });
export const sourceOf = (text: string, { offset, length }: Span) => text.slice(offset, offset + length);

/** It also stops at deep nesting, which would overflow the stack of whatever reads the tree. */
function findComments(text: string): Span[] {
  const comments: Span[] = [];
  let depth = 0;
  function enter(): void {
    if (++depth <= MAX_NESTING) return;
    throw new Problem('limit', t`The arguments are nested over ${MAX_NESTING} levels deep.`, t`Send flatter data.`);
  }
  const leave = () => depth--;
  visit(text, {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onComment: (offset, length) => comments.push({ offset, length }),
  });
  return comments;
}

function toFault(text: string, error: ParseError): Fault {
  const found = oneLine(sourceOf(text, error).slice(0, 1));
  const next = /^(<{7}|={7}|>{7})/m.test(text)
    ? t`Resolve the merge conflict.`
    : /[^ -~]/.test(found)
      ? t`Replace ${found} with its ASCII form, or put the text in double quotes.`
      : t`Check the quotes, commas and brackets here.`;
  const cause = t`This is not valid JSON (${printParseErrorCode(error.error)}).`;
  return { ...spanOf(error), problem: new Problem('usage', cause, next) };
}

export function readSyntax(text: string): Syntax {
  try {
    if (text.length > MAX_CHARACTERS) {
      throw new Problem('limit', t`A call holds ${MAX_CHARACTERS} characters at most.`, t`Send less data.`);
    }
    const comments = findComments(text);
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true });
    return { text, root, comments, damage: errors[0] && toFault(text, errors[0]) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { text, root: undefined, comments: [], damage: { ...START, problem: error } };
  }
}

/** A property that is still being typed has no value. */
export const propertiesOf = (node: Node | undefined) =>
  (node?.type === 'object' ? node.children! : []).map(({ children }) => ({
    name: String(children![0]!.value),
    key: children![0]!,
    value: children![1],
  }));

/** The node and all that is in it. */
export function* nodesIn(node: Node | undefined): Generator<Node> {
  if (!node) return;
  yield node;
  const inner = node.type === 'array' ? node.children! : propertiesOf(node).map(({ value }) => value);
  for (const child of inner) yield* nodesIn(child);
}

export function valueOf(text: string, node: Node | undefined): unknown {
  if (!node) return null;
  if (node.type === 'array') return node.children!.map((item) => valueOf(text, item));
  if (node.type === 'object') {
    return Object.fromEntries(propertiesOf(node).map(({ name, value }) => [name, valueOf(text, value)]));
  }
  if (node.type !== 'number') return node.value;
  // These digits are the person's own, so even a number that looks rounded is meant.
  const read = looksRounded(node.value) ? JSON.rawJSON : parseExact;
  return orUndefined(() => read(sourceOf(text, node))) ?? null;
}

export function formatted(text: string, options: { tabSize: number; insertSpaces: boolean }): string {
  return readSyntax(text).damage ? text : applyEdits(text, format(text, undefined, options));
}
