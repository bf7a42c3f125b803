import { expect, test } from 'vitest';
import { readTarget } from './target.ts';

const id = '5576000000000000712';
const xid = `10.0.0.1:8091:${id}`;

test.for<[string, object]>([
  [`2027-01-04 20:40:29.140 ERROR [${xid}]: The Global session ${xid} has changed`, { ids: [xid] }],
  [`xid=seata-server.prod.svc:8091:${id}, at 20:40:29`, { ids: [`seata-server.prod.svc:8091:${id}`] }],
  [`xid = fe80:0:0:0:1:2:3:4:8091:${id}`, { ids: [`fe80:0:0:0:1:2:3:4:8091:${id}`] }],
  [`订单 1694000000000087810 卡住了，branchId = ${id}`, { ids: [id] }],
  [`Global lock on [stock:42] is holding by ${id}`, { ids: [], rows: [{ table: 'stock', pk: '42', holder: id }] }],
  [
    `[10.0.0.1:8091:1]: Global lock on [t:a:b] is holding by xid ${xid} branchId 3`,
    { ids: ['10.0.0.1:8091:1'], rows: [{ pk: 'a:b', holder: xid }] },
  ],
  [
    `Global lock on [SEATA_ROW_LOCK_jdbc:mysql://db/stock^^^stock^^^42] is holding by xid ${xid}`,
    { rows: [{ table: 'stock', pk: '42' }] },
  ],
  [
    `Caused by: get global lock fail, xid:${xid}, lockKeys:stock:1,2;account:7\r\n`,
    { ids: [xid], rows: [{ pk: '1' }, { pk: '2' }, { table: 'account', pk: '7' }] },
  ],
  ['LockWaitTimeoutException: Global lock wait timeout', { ids: [], isLockWait: true }],
])('%s', ([text, expected]) => {
  expect(readTarget({ text })).toMatchObject(expected);
});

test.for([{}, { pk: '1' }, { text: 'order 1694000000000087810 is stuck at 20:40:29' }, { xid: '10.0.0.1:8091' }])(
  '%j is refused',
  (input) => {
    expect(() => readTarget(input)).toThrow(expect.objectContaining({ kind: 'usage' }));
  },
);
