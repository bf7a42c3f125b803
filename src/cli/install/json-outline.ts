// Claude Code keeps tens of megabytes of history beside its servers. A tree of all that takes seconds to build.
import { parseTree, visit, type JSONVisitor, type Node, type ParseError } from 'jsonc-parser';

interface Outline {
  /** The objects and lists under other top-level keys have their places, and nothing in them. */
  root: Node | undefined;
  /** The first fault. */
  error: ParseError | undefined;
}

function read(text: string, key: string, isLenient: boolean): Outline {
  let error: ParseError | undefined;
  let hollow = '';
  let inside: number | undefined;
  const onBegin: JSONVisitor['onObjectBegin'] = (offset, _length, _line, _column, path) => {
    const [first = key] = path();
    if (first !== key) inside = offset + 1;
    return first === key;
  };
  function onEnd(offset: number): void {
    // A comment of the same length keeps every offset.
    if (inside !== undefined && offset - inside >= '/**/'.length)
      hollow += `${text.slice(hollow.length, inside)}${'/*'.padEnd(offset - inside - 2)}*/`;
    inside = undefined;
  }
  const visitor: JSONVisitor = {
    onObjectBegin: onBegin,
    onArrayBegin: onBegin,
    onObjectEnd: onEnd,
    onArrayEnd: onEnd,
    onError: (code, offset, length) => void (error ??= { error: code, offset, length }),
  };
  visit(text, visitor, { allowEmptyContent: true, allowTrailingComma: isLenient, disallowComments: !isLenient });
  return { root: parseTree(hollow + text.slice(hollow.length)), error };
}

let last: (Outline & { text: string; key: string; isLenient: boolean }) | undefined;

/** Lenient reading takes comments and trailing commas. One edit asks for the same text several times. */
export function outline(text: string, key: string, isLenient = true): Outline {
  const isKnown =
    last?.text === text && last.key === key && (last.isLenient === isLenient || (isLenient && !last.error));
  if (!last || !isKnown) last = { ...read(text, key, isLenient), text, key, isLenient };
  return last;
}
