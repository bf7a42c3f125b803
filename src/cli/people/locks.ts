import { t } from '@vscode/l10n';
import { queryGlobalLock } from '../../core/operations/query-global-lock.ts';
import { shortResource } from '../../core/seata/resource.ts';
import { sentences } from '../../core/text/sentences.ts';
import { wallClock } from '../../core/text/time.ts';
import { prose, sections, table } from './layout.ts';
import { showExtent, showNext, totalOf } from './notes.ts';
import { clusterOf, listingOf, type Common, type Listing } from './options.ts';
import type { Work } from './run.ts';

type Options = Common & Listing & Partial<Record<'table' | 'pk' | 'branch' | 'resource', string>>;

export const locks: Work<Options> = async (session, options, [xid]) => {
  const page = await session.perform(queryGlobalLock, {
    ...listingOf(options),
    xid,
    tableName: options.table,
    pk: options.pk,
    branchId: options.branch,
    resourceId: options.resource,
    nameSpaceDetail: clusterOf(options),
  });
  const [first] = page.locks;
  const zone = first?.lockedAt ? t`Times are in ${page.zone}.` : '';
  const text = () =>
    sections(
      [prose(session.labelled(sentences(t`Locks in ${page.cluster}: ${totalOf(page)}.`, zone)))],
      table(page.locks, [
        [t`Table`, (row) => row.tableName],
        [t`Key`, (row) => row.pk],
        [t`Held by`, (row) => row.xid],
        [t`Locked at`, (row) => row.lockedAt && wallClock(row.lockedAt)],
        [t`Branch`, (row) => row.branchId],
        [t`Resource`, (row) => shortResource(row.resourceId)],
      ]),
      showExtent(page),
      first ? showNext(t`To see why a lock is held:`, session.command('diagnose', [first.xid])) : [],
    );
  return { value: page, text, isPartial: page.incomplete.length > 0 };
};
