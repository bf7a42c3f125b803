import { generatedStore, type Row } from '../stand-ins/seata.ts';

/** A store in which each repair has a target, and a twin of that target. */
export function repairableStore() {
  const statuses = [12, 5, 20, 12, 5, 20];
  const branchId = (index: number) => String(7_100_000_000_000_000_000n + BigInt(index));
  const store = generatedStore('db', statuses.length, (index) => ({
    status: statuses[index],
    transactionName: `order${index}`,
    branchSessionVOs: [
      {
        branchId: branchId(index),
        branchType: 'AT',
        status: statuses[index] === 20 ? 14 : 1,
        resourceId: 'jdbc:mysql://db1/stock',
        clientId: 'order:10.0.0.5:1',
      },
    ],
  }));
  const xids = store.transactions.map(({ xid }) => xid as string).reverse();
  for (const lock of store.locks) lock.branchId = branchId(xids.indexOf(lock.xid));
  store.repairs = [];

  const inputsFrom = (first: number): Record<string, Row> => {
    const [failed, retrying, paused] = [first, first + 1, first + 2].map((index) => ({
      xid: xids[index],
      branchId: branchId(index),
    }));
    return {
      changeGlobalStatus: { xid: failed.xid },
      sendCommitOrRollback: { xid: retrying.xid },
      stopGlobalSession: { xid: retrying.xid },
      startGlobalSession: { xid: paused.xid },
      deleteGlobalSession: { xid: failed.xid },
      stopBranchRetry: retrying,
      startBranchRetry: paused,
      deleteBranchSession: failed,
      deleteGlobalLock: { xid: failed.xid },
    };
  };
  /** Gives every transaction one more lock, and returns the function that takes them away. */
  function disturb(): () => void {
    const { locks } = store;
    store.locks = locks.flatMap((lock) => [lock, { ...lock, pk: 'another' }]);
    return () => void (store.locks = locks);
  }
  return { store, inputs: inputsFrom(0), twins: inputsFrom(3), disturb };
}
