import type { TestProject } from 'vitest/node';
import { sharedApplications } from '../lab/dubbo/providers.ts';
import { startLab } from '../lab/lab.ts';

async function breakTransactions(owner: AsyncDisposableStack) {
  // A coordinator from outside may hold other transactions. The application's name sets ours apart.
  const application = `shop-${Date.now().toString(36)}`;
  const { shop, ...lab } = await startLab(owner, { applications: sharedApplications, shopName: application });
  const xids = {
    dirty: await shop.play('dirty-write'),
    retrying: await shop.play('tcc-cancel-fails'),
    running: await shop.do(
      'begin importStock 3600000',
      'at stock UPDATE stock SET quantity = 5 WHERE id IN (10, 11, 12)',
    ),
  };
  return { ...lab, application, xids };
}

declare module 'vitest' {
  interface ProvidedContext {
    lab: Awaited<ReturnType<typeof breakTransactions>>;
  }
}

export default async function setup(project: TestProject) {
  await using owner = new AsyncDisposableStack();
  project.provide('lab', await breakTransactions(owner));
  const kept = owner.move();
  return () => kept.disposeAsync();
}
