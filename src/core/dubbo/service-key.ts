export interface ServiceKey {
  service: string;
  version?: string | undefined;
  group?: string | undefined;
}

/** Dubbo's own spelling: group/interface:version. */
export function showKey({ service, version, group }: ServiceKey): string {
  return (group ? `${group}/` : '') + service + (version ? `:${version}` : '');
}

export function parseKey(written: string): ServiceKey {
  const [, group, service = '', version] = /^(?:(.*)\/)?([^:]*)(?::(.*))?$/s.exec(written) ?? [];
  return { service, version: version || undefined, group: group || undefined };
}

/** A method may be written with its types, as in find(long). */
export const methodName = (written: string) => written.split('(', 1)[0]!.trim();
