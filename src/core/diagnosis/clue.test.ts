import { expect, test } from 'vitest';
import { xidsIn } from './clue.ts';

const id = '5576000000000000712';
const xid = `10.0.0.1:8091:${id}`;

test.for<[string, string[]]>([
  [`20:40:29.140 ERROR [${xid}]: xid = ${xid},branchId=3`, [xid, xid]],
  [`全局事务${xid}回滚失败`, [xid]],
  [`{"xid":"seata-0.seata.svc:8091:${id}"}`, [`seata-0.seata.svc:8091:${id}`]],
  [`xid:fe80:0:0:0:1:2:3:4:8091:${id}`, [`fe80:0:0:0:1:2:3:4:8091:${id}`]],
  ['Begin new global transaction [192.168.1.7:8091:2012345678]', ['192.168.1.7:8091:2012345678']],
])('%s has its xids', ([line, xids]) => {
  const found = xidsIn(line);
  expect(found.map((one) => one.xid)).toEqual(xids);
  expect(found.map(({ start }, at) => line.slice(start, start + xids[at].length))).toEqual(xids);
});

test.for([
  '2027-01-05T20:40:29:123456789 INFO',
  '[05/Jan/2027:20:40:29:123456789 +0800]',
  'connected to 10.0.0.1:8091',
  '\tat com.shop.Orders.create(Orders.java:1042)',
  'src/Orders.java:1042:17',
  'docker run -p 127.0.0.1:8091:8091',
  'order-service:10.0.0.1:54321',
  `GET order:1:${id}`,
  `10.0.0.1:99999:${id}`,
  `10.0.0.1:8091:${id}0`,
])('%s has none', (line) => {
  expect(xidsIn(line)).toEqual([]);
});
