// A call as a person writes it and as git keeps it. It names no environment and no address.
import { t } from '@vscode/l10n';
import type { Node } from 'jsonc-parser';
import { attachmentsOf } from '../operations/dubbo-arguments.ts';
import { dubboInvoke, type CallInput } from '../operations/dubbo-invoke.ts';
import { refuseMaskedInput } from '../pipeline/mask.ts';
import { validate } from '../pipeline/validate.ts';
import { Problem } from '../problem.ts';
import { suggest } from '../text/suggest.ts';
import { nodesIn, propertiesOf, readSyntax, spanOf, START, valueOf } from './syntax.ts';
import type { Fault, Span, Syntax } from './syntax.ts';

const FORMAT = 1;

export const documentKeys = () => ({
  format: { sample: FORMAT, about: t`The version of this file's format.` },
  service: { sample: '', about: t`The service, as group/interface:version.` },
  method: { sample: '', about: t`The method, with its parameter types: find(long).` },
  args: { sample: [], about: t`The arguments, in order.` },
  attachments: { sample: {}, about: t`Dubbo attachments, such as a tenant's id.` },
  tag: { sample: '', about: t`Only a provider with this tag gets the call.` },
  timeout: { sample: 5000, about: t`Milliseconds to wait for the reply.` },
  fields: { sample: [], about: t`The paths to keep of the reply, such as records.id.` },
});

export interface CallDocument extends Syntax {
  /** Without the keys that have a fault. Undefined unless it has a service and a method. */
  call: CallInput | undefined;
  /** All that can be told with no server. */
  faults: Fault[];
}

const wrong = (cause: string, next: string) => new Problem('usage', cause, next);

function checkFormat(format: unknown): void {
  if (format === FORMAT) return;
  if (typeof format === 'number' && format > FORMAT) {
    throw wrong(t`This call has format ${format}, and this TxLens reads format ${FORMAT}.`, t`Update TxLens.`);
  }
  throw wrong(t`This call does not state a known format.`, t`Write it like ${`"format": ${FORMAT}`}.`);
}

function readKey(name: string, value: unknown): Partial<CallInput> {
  if (/^(env|environment|provider|registry|url|address)$/.test(name)) {
    const next = t`Remove ${name}. Choose the environment and the provider with Run Elsewhere.`;
    throw wrong(t`A call's file cannot say where it is sent.`, next);
  }
  const known = Object.keys(documentKeys());
  if (!known.includes(name)) throw wrong(t`A call has no key ${name}.`, suggest(name, known));
  if (name === 'format') return {};
  const read: Partial<CallInput> = validate(dubboInvoke.input.partial(), { [name]: value });
  attachmentsOf(read.attachments);
  return read;
}

function checkText(value: string): void {
  if (value.includes('\uFFFD')) {
    const next = t`Reopen the file with its own encoding, such as GBK, and save it as UTF-8.`;
    throw wrong(t`This text has characters that could not be decoded.`, next);
  }
  try {
    // Also where masking is off, as the history is always masked.
    refuseMaskedInput(value);
  } catch {
    throw wrong(t`This value is masked.`, t`Write the real one.`);
  }
}

function repeatedKeys(node: Node): Fault[] {
  const repeated = [...Map.groupBy(propertiesOf(node), ({ name }) => name).values()].flatMap((all) => all.slice(1));
  return repeated.map(({ name, key }) => ({
    ...spanOf(key),
    problem: wrong(t`The key ${name} is written twice.`, t`Keep one of them.`),
  }));
}

export function readCall(text: string): CallDocument {
  const syntax = readSyntax(text);
  const { root, damage } = syntax;
  const faults = damage ? [damage] : [];
  function checked<T>(span: Span, check: () => T): T | undefined {
    try {
      return check();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // In a damaged text, what seems wrong is mostly what could not be read.
      if (!damage) faults.push({ ...spanOf(span), problem: error });
      return undefined;
    }
  }

  const properties = propertiesOf(root);
  const top = root ? { offset: root.offset, length: 1 } : START;
  const format = properties.find(({ name }) => name === 'format')?.value;
  checked(format ?? top, () => checkFormat(format?.value));
  // Another format's keys may mean something else.
  if (format && format.value !== FORMAT) return { ...syntax, call: undefined, faults };

  const call: Partial<CallInput> = {};
  for (const { name, key, value } of properties) {
    const read = checked(key, () => readKey(name, valueOf(text, value)));
    Object.assign(call, read);
  }
  for (const node of nodesIn(root)) {
    if (node.type === 'string') checked(node, () => checkText(node.value as string));
    else if (!damage) faults.push(...repeatedKeys(node));
  }
  const { service, method } = call;
  if (service && method) return { ...syntax, call: { ...call, service, method }, faults };
  if (faults.length === 0) {
    const problem = wrong(t`A call needs a service and a method.`, t`Add them, or start with Invoke Dubbo Method.`);
    faults.push({ ...top, problem });
  }
  return { ...syntax, call: undefined, faults };
}

/** Throws the first fault, with its line. */
export function soundCall({ text, call, faults: [fault] }: CallDocument): CallInput {
  if (!fault) return call!;
  const line = text.slice(0, fault.offset).split(/\r\n?|\n/).length;
  throw wrong(t`Line ${line}: ${fault.problem.message} Nothing was sent.`, fault.problem.next);
}

export function writeCall(call: CallInput, comments: string[] = []): string {
  const json = JSON.stringify({ format: FORMAT, ...call }, undefined, 2);
  return [...comments.map((comment) => `// ${comment}`), json, ''].join('\n');
}
