// The built command, ended at each step of a repair through Seata's API.
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { generatedStore, seataAt, standInCoordinator, type Row } from '../stand-ins/seata.ts';
import { linkCatcher, openPage } from '../support/approval-links.ts';
import { configFile, core, testOwner } from '../support/core.ts';
import { gate, holdFile, ownHome } from '../support/stopping.ts';

async function setUp(count = 1) {
  const owner = testOwner();
  const store = { ...generatedStore('db', count), repairs: [] as string[] };
  store.onRepair = (url) => {
    const isOther = ({ xid }: Row) => xid !== url.searchParams.get('xid');
    Object.assign(store, { transactions: store.transactions.filter(isOther), locks: store.locks.filter(isOther) });
    return [200, { code: '200' }];
  };
  const door = await gate(owner, (await standInCoordinator(owner, store)).port);
  const { BROWSER, nextLink } = linkCatcher();
  const lab = { ...seataAt(door), timeout: 20_000 };
  const page = async () => openPage(await nextLink());
  const xids: string[] = store.transactions.map(({ xid }) => xid);
  const click = async () => void (await page()).approve().catch(() => {});
  return { ...ownHome(owner, configFile({ lab }), { BROWSER }), owner, lab, store, door, xids, page, click };
}
type Scene = Awaited<ReturnType<typeof setUp>>;

const isRepair = (request: string) => request.startsWith('DELETE');
const afterClick = (held: Promise<void>, { click }: Scene) => Promise.all([held, click()]);

/** Each settles once the command is held there. */
const steps: Record<string, (scene: Scene) => Promise<unknown>> = {
  'while it reads': ({ door }) => door.hold('reply', () => true),
  'while the page is open': ({ page }) => page(),
  'after the click': (scene) =>
    afterClick(
      scene.door.hold('reply', () => scene.hasLogged('approval')),
      scene,
    ),
  async 'after the backup'(scene) {
    await steps['after the click'](scene);
    const { wanted, release } = await holdFile(scene.owner, scene.auditLog);
    scene.door.release();
    await wanted;
    scene.door.release = release;
  },
  'after the intent': (scene) =>
    afterClick(
      scene.door.hold('reply', () => scene.hasLogged('intent')),
      scene,
    ),
  'with the request in flight': (scene) => afterClick(scene.door.hold('reply', isRepair), scene),
  'during the read-back': (scene) =>
    afterClick(
      scene.door.hold('reply', () => scene.store.repairs.length > 0),
      scene,
    ),
};

const NOTHING = /^Nothing is recorded/;
const CANCELLED = /  cancelled  .*\n.*\n +The call was cancelled\. Nothing was sent\./;
const APPROVED = /  approved  .*\n.*\n +Nothing has been sent/;
const UNKNOWN = /  unknown  .*\n.*\n +It may have been sent\.[^]*backup: /;

test.for([
  ['SIGKILL', 'while it reads', 0, NOTHING],
  ['SIGKILL', 'while the page is open', 0, NOTHING],
  ['SIGKILL', 'after the click', 0, APPROVED],
  ['SIGKILL', 'after the backup', 0, APPROVED],
  ['SIGKILL', 'after the intent', 0, UNKNOWN],
  ['SIGKILL', 'with the request in flight', 1, UNKNOWN],
  ['SIGKILL', 'during the read-back', 1, UNKNOWN],
  ['SIGTERM', 'while it reads', 0, CANCELLED],
  ['SIGTERM', 'while the page is open', 0, CANCELLED],
  ['SIGTERM', 'after the click', 0, CANCELLED],
  ['SIGTERM', 'after the backup', 0, CANCELLED],
  ['SIGTERM', 'after the intent', 0, /  not sent  /],
  ['SIGTERM', 'with the request in flight', 1, /  done  /],
  ['SIGTERM', 'during the read-back', 1, /  done  /],
] as const)('%s %s: %i sent, and the audit log says so', async ([signal, step, sent, story]) => {
  const scene = await setUp();
  const reached = steps[step](scene);
  const server = scene.startCall('deleteGlobalSession', { xid: scene.xids[0] });
  await reached;
  await server.stop(signal, scene.door.release);
  expect((await scene.run('audit')).stdout).toMatch(story);

  const again = scene.startCall('getAbnormalSessions', {});
  await expect.poll(again.output, { timeout: 20_000 }).toContain('"isError":false');
  expect(scene.store.repairs).toHaveLength(sent);

  const backups = globSync(join(scene.home, 'backups', '*'));
  expect(backups).toHaveLength(Number(Object.keys(steps).indexOf(step) > 2));
  for (const file of backups)
    expect((await core({}).value('diagnoseTransaction', { file })).transactions).toMatchObject([{ status: 12 }]);
});

test('killed in the middle of a set, it names every transaction, and a second run sends only the rest', async () => {
  const scene = await setUp(5);
  const { door, store, xids, run } = scene;
  const held = door.hold('reply', (request) => isRepair(request) && store.repairs.length === 2);
  const command = scene.start(['repair', 'delete', ...xids]);
  await afterClick(held, scene);
  await command.stop('SIGKILL', scene.door.release);
  const { stdout } = await run('audit');
  expect(stdout).toMatch(UNKNOWN);
  for (const xid of xids) expect(stdout).toContain(`${xid}  unknown`);

  await Promise.all([run('repair', 'delete', ...xids), scene.click()]);
  expect([store.repairs.length, new Set(store.repairs).size]).toEqual([5, 5]);
});

test.for([
  ['SIGTERM', 'repair'],
  ['SIGHUP', 'repair'],
  ['SIGTERM', 'call'],
  ['SIGINT', 'mcp'],
] as const)('%s to txlens %s in the middle of a set stops the rest, and logs which', async ([signal, face]) => {
  const scene = await setUp(5);
  const { door, store, xids } = scene;
  const held = door.hold('reply', (request) => isRepair(request) && store.repairs.length === 2);
  const words = { repair: ['delete', ...xids], call: ['deleteGlobalSession', JSON.stringify({ xids })] };
  const command =
    face === 'mcp' ? scene.startCall('deleteGlobalSession', { xids }) : scene.start([face, ...words[face]]);
  await afterClick(held, scene);
  await command.stop(signal, scene.door.release);
  const { stdout } = await scene.run('audit');
  expect([store.repairs.length, stdout.match(/\S+(?=  not sent)/g)]).toEqual([3, xids.slice(3)]);
});

test('a backup that is cut short does not have the name of a whole one', async () => {
  const scene = await setUp();
  // So large that it takes many writes.
  scene.store.transactions[0].branchSessionVOs[0].applicationData = 'x '.repeat(4_000_000);
  const server = scene.startCall('deleteGlobalSession', { xid: scene.xids[0] });
  await afterClick(
    scene.door.hold('reply', () => scene.hasLogged('approval')),
    scene,
  );
  scene.door.release();
  const files = () => globSync(join(scene.home, 'backups', '*'));
  await vi.waitUntil(() => files().length, { timeout: 20_000, interval: 1 });
  await server.stop('SIGKILL', scene.door.release);
  const [file] = files();
  // On a fast disk the signal may come too late, and then the file must be whole.
  const isWhole = (await core({}).outcome('diagnoseTransaction', { file })).ok;
  expect(file).toMatch(isWhole ? /\.(json|partial)$/ : /\.partial$/);
});
