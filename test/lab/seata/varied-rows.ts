// Failed transactions as a company's store holds them: several coordinators, services and databases, and uneven times.
// The same seed gives the same rows. Their addresses are reserved for documentation, so they name no real server.

const flows = [
  ['order-service', 'createOrder(com.shop.order.api.OrderRequest)', 60_000, ['orders', 'stock', 'account']],
  ['order-service', 'cancel-order', 60_000, ['orders', 'stock', 'coupon']],
  ['payment-service', 'pay(java.lang.Long, java.math.BigDecimal)', 30_000, ['account', 'orders']],
  ['payment-service', 'refund', 120_000, ['account', 'orders', 'coupon']],
  ['warehouse', '库存调拨', 300_000, ['stock', 'shipping']],
] as const;

const tablesOf: Record<string, string[]> = {
  orders: ['t_order', 't_order_item'],
  stock: ['t_stock'],
  account: ['t_account', 't_account_flow'],
  shipping: ['t_shipment'],
};

/** Mostly RollbackFailed. These are the three statuses that Seata's own server calls abnormal. */
const statuses = [12, 12, 12, 14, 14, 10];

export type VariedRows = ReturnType<typeof variedRows>;

/** The newest first, with the API's names for the columns. */
export function variedRows(count: number, { seed = 1, now = Date.now(), coordinators = 3 } = {}) {
  let state = seed;
  const below = (limit: number) => Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * limit);
  const oneOf = <T>(choices: readonly T[]) => choices[below(choices.length)];
  const wholeSecond = (time: number) => time - (time % 1000);
  let beginTime = now - 600_000;

  function branch(id: bigint, database: string, status: number, gmtCreate: number) {
    const place = Object.keys(tablesOf).indexOf(database);
    const [instance, isTcc] = [below(2), place < 0];
    return {
      branchId: String(id),
      branchType: isTcc ? 'TCC' : 'AT',
      status: oneOf([1, 1, status === 10 ? 7 : 10]),
      resourceId: isTcc ? 'couponTccAction' : `jdbc:mysql://198.51.100.${30 + place}:3306/${database}`,
      clientId: `${database}-service:203.0.113.${20 + place * 7 + instance}:${51_000 + place * 977 + instance * 313}`,
      applicationData: isTcc
        ? JSON.stringify({ actionContext: { actionName: 'couponTccAction', couponId: below(1e7) } })
        : oneOf([null, '{"autoCommit":false}', '{"autoCommit":false,"skipCheckLock":true}']),
      gmtCreate,
      gmtModified: gmtCreate + oneOf([0, 0, below(4000)]),
    };
  }

  const made = Array.from({ length: count }, (_, index) => {
    beginTime -= 2000 + below(90_000);
    const [applicationId, transactionName, timeout, databases] = oneOf(flows);
    const [node, status] = [below(coordinators), oneOf(statuses)];
    // Seata's ids begin with the node's number, and count up from there.
    const id = (BigInt(401 + node * 113) << 53n) + 781_273_645_012_345n - BigInt(index * 40_000 + below(30_000));
    const ids = { xid: `192.0.2.${11 + node}:8091:${id}`, transactionId: String(id) };
    const branches = databases.map((database, at) =>
      branch(id + BigInt(at * 40 + 1 + below(39)), database, status, beginTime + at * 200 + below(200)),
    );
    const transaction = {
      ...ids,
      status,
      applicationId,
      transactionServiceGroup: `${applicationId.split('-')[0]}_tx_group`,
      transactionName,
      timeout,
      beginTime,
      gmtCreate: wholeSecond(beginTime),
      gmtModified: wholeSecond(beginTime + (status === 14 ? timeout : 0) + 1000 + below(4000)),
      branchSessionVOs: branches.map((row) => ({ ...ids, ...row })),
    };
    const locks = branches.flatMap(({ branchId, resourceId, gmtCreate }, at) =>
      (tablesOf[databases[at]] ?? []).slice(0, 1 + below(2)).map((tableName) => {
        const pk = String((tableName.startsWith('t_order') ? 2_027_010_000_000 : 8e7) - index * 997 - below(997));
        // A rollback marks its locks.
        const times = {
          gmtCreate: wholeSecond(gmtCreate),
          gmtModified: status === 10 ? wholeSecond(gmtCreate) : transaction.gmtModified,
        };
        return {
          ...ids,
          branchId,
          resourceId,
          tableName,
          pk,
          rowKey: [resourceId, tableName, pk].join('^^^'),
          ...times,
        };
      }),
    );
    return { transaction, locks };
  });
  return { transactions: made.map((one) => one.transaction), locks: made.flatMap((one) => one.locks) };
}
