import { t } from '@vscode/l10n';
import type { Variant } from '../../core/operations/dubbo-get-service-detail.ts';
import type { Run } from '../engine.ts';
import { gapNodes, joined, paged, type Node } from './node.ts';
import { Search } from './search.ts';

function memberNodes({ key, providers, methods, typed }: Variant): Node[] {
  const providerNodes = providers.map(({ url, application, release, tags, notCallable }, index) => ({
    label: url,
    key: `${url} ${index}`,
    description: joined(
      application,
      release && `Dubbo ${release}`,
      tags.length > 0 && t`tag ${tags.join(', ')}`,
      notCallable,
    ),
    icon: notCallable ? 'circle-slash' : 'server',
    copy: url,
  }));
  const methodNodes = methods.map(({ signature, returns }, index) => ({
    label: signature,
    key: `${signature} ${index}`,
    description: typed ? returns : t`types unknown`,
    icon: 'symbol-method',
    copy: signature,
    subject: { kind: 'method' as const, service: key, method: signature },
  }));
  const count = String(providers.length);
  return [{ label: t`Providers`, description: count, icon: 'server', children: () => providerNodes }, ...methodNodes];
}

async function variantNodes(run: Run, service: string): Promise<Node[]> {
  const { variants, incomplete } = await run('dubboGetServiceDetail', { service });
  const rows = variants.map((variant) => ({
    label: joined(variant.version ?? t`no version`, variant.group),
    icon: 'versions',
    copy: variant.key,
    expanded: variants.length === 1,
    children: () => memberNodes(variant),
  }));
  return [...gapNodes(incomplete), ...rows];
}

export const serviceSearch = () =>
  new Search<string>({
    command: 'txlens.searchServices',
    placeholder: t`Words in the name of an interface, an application or a method`,
    readings: (value) => [{ field: t`Keyword`, value, filter: value }],
  });

export function serviceNodes(run: Run, { filter: keyword }: Search<string>): Promise<Node[]> {
  return paged(
    (pageNum) => run('dubboListServices', { keyword, pageNum }),
    ({ services }) =>
      services.map(({ service, applications, providers, matchingMethods }) => ({
        // The package would push the name out of a narrow sidebar.
        label: service.slice(service.lastIndexOf('.') + 1),
        key: service,
        description: joined(
          providers === 0 && t`no provider`,
          matchingMethods.join(', '),
          applications.join(', '),
          service,
        ),
        tooltip: service,
        icon: 'symbol-interface',
        color: providers === 0 ? 'disabledForeground' : undefined,
        copy: service,
        children: () => variantNodes(run, service),
      })),
    keyword ? t`No service matches.` : t`No service is registered.`,
  );
}
