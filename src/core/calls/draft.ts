// A new call, with sample arguments.
import { t } from '@vscode/l10n';
import { noSuchMethod } from '../dubbo/java/definition.ts';
import { sampleArguments } from '../dubbo/java/samples.ts';
import { overloadsLike, writtenTypes } from '../dubbo/java/types.ts';
import { parseKey } from '../dubbo/service-key.ts';
import type { CallInput } from '../operations/dubbo-invoke.ts';
import type { ReadTypes } from './check.ts';
import { writeCall } from './document.ts';

type Wanted = Pick<CallInput, 'service' | 'method'>;

export async function sampleCall({ service, method }: Wanted, readTypes: ReadTypes) {
  const { variants } = await readTypes(async (context) => (await context.dubbo()).describe(parseKey(service), method));
  const { typed, methods, providers } = variants.find(({ key }) => key === service) ?? variants[0]!;
  const [declared] = overloadsLike(method, methods);
  if (!declared) throw noSuchMethod(method, []);
  const args = declared.args ?? sampleArguments({ parameters: writtenTypes(method) ?? [] }, new Map());
  // Without a tag, a service whose providers all have one could not be called.
  const usable = providers.filter(({ notCallable }) => !notCallable);
  const tag = usable.every(({ tags }) => tags.length > 0) ? usable[0]?.tags[0] : undefined;
  return { call: { service, method, tag, args }, typed };
}

export async function draftCall(wanted: Wanted, readTypes: ReadTypes): Promise<string> {
  const { call, typed } = await sampleCall(wanted, readTypes);
  return writeCall(call, typed ? [] : [t`The provider publishes no metadata. The types in "method" are your own.`]);
}
