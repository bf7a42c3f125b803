// A call's file holds no secret, only a placeholder for one. That has no name, so it cannot ask for anything but what
// the person gave for this very place.
import { getNodePath, type Node } from 'jsonc-parser';
import { isCredential, takesSecret } from '../dubbo/secret-names.ts';
import { methodName } from '../dubbo/service-key.ts';
import { mask, usualMasking } from '../pipeline/mask.ts';
import { HIDDEN } from '../text/redact.ts';
import { textOrDigits } from '../text/json.ts';
import { nodesIn, propertiesOf, sourceOf, spanOf, valueOf, type Span, type Syntax } from './syntax.ts';

export const PLACEHOLDER = '${secret}';

/** Values by their places. */
export type Secrets = Record<string, string>;

interface Edit extends Span {
  content: string;
}

const credentialForm = /^Bearer \S|^eyJ[\w-]+\.[\w-]+\.|-----BEGIN [A-Z ]*PRIVATE KEY/;

const hiddenIn = (value: unknown) => JSON.stringify(value).split(HIDDEN).length;

/** What masking would hide whole, as opposed to the personal data of which it leaves a part. */
const holdsSecret = (value: unknown) => hiddenIn(mask(value, usualMasking)) > hiddenIn(value);
const withoutPlaceholders = (text: string) => text.replaceAll(PLACEHOLDER, '');

/** Such as args[0].password. A key that could be read as several steps is quoted. */
function placeOf(node: Node): string {
  const steps = getNodePath(node).map((step) =>
    typeof step === 'string' && /^[\p{L}\d_$-]+$/u.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
  );
  return steps.join('').replace(/^\./, '');
}

function isSecret(node: Node, value: string, method: string): boolean {
  const steps = getNodePath(node);
  const isBareText = steps[0] === 'args' && steps.length === 2 && node.type === 'string';
  if (isBareText && takesSecret(method)) return true;
  if (steps[0] === 'attachments' && isCredential(String(steps[1]))) return true;
  return credentialForm.test(value) || holdsSecret(value) || steps.some((step) => holdsSecret({ [step]: value }));
}

/** The secrets that are written out. */
export function secretsIn({ text, root }: Syntax): (Span & { place: string; value: string })[] {
  const method = methodName(String(propertiesOf(root).find(({ name }) => name === 'method')?.value?.value));
  return [...nodesIn(root)].flatMap((node) => {
    const value = node.children ? undefined : textOrDigits(valueOf(text, node));
    const isWritten = value && value !== PLACEHOLDER && value !== HIDDEN && isSecret(node, value, method);
    return isWritten ? { ...spanOf(node), place: placeOf(node), value } : [];
  });
}

export const placeholdersIn = ({ root }: Syntax) =>
  [...nodesIn(root)]
    .filter(({ value }) => value === PLACEHOLDER)
    .map((node) => ({ ...spanOf(node), place: placeOf(node) }));

function edited(text: string, edits: Edit[]): string {
  let [result, done] = ['', 0];
  for (const { offset, length, content } of edits.toSorted((a, b) => a.offset - b.offset)) {
    result += text.slice(done, offset) + content;
    done = offset + length;
  }
  return result + text.slice(done);
}

/** A line that was commented out may hold one too. */
function commentEdits({ text, comments }: Syntax): Edit[] {
  return comments.flatMap(({ offset, length }) => {
    const inner = { offset: offset + 2, length: length - (text[offset + 1] === '*' ? 4 : 2) };
    const words = sourceOf(text, inner);
    return holdsSecret(withoutPlaceholders(words)) ? { ...inner, content: mask(words, usualMasking) } : [];
  });
}

export function takeOutSecrets(syntax: Syntax) {
  const found = secretsIn(syntax);
  const content = JSON.stringify(PLACEHOLDER);
  const edits = [...found.map((secret) => ({ ...spanOf(secret), content })), ...commentEdits(syntax)];
  const text = edited(syntax.text, edits);
  return {
    text,
    edits,
    secrets: Object.fromEntries(found.map(({ place, value }) => [place, value])),
    /** One may be left in the part that could not be read. */
    isDoubtful: syntax.damage !== undefined && holdsSecret(withoutPlaceholders(text)),
  };
}

/** A placeholder with no value becomes a masked one, which no call accepts. */
export function putInSecrets(syntax: Syntax, secrets: Secrets): string {
  const edits = placeholdersIn(syntax).map((one) => ({
    ...one,
    content: JSON.stringify(secrets[one.place] ?? HIDDEN),
  }));
  return edited(syntax.text, edits);
}
