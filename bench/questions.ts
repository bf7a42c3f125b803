// What people on call ask, after the most frequent public reports, with the right first call. Model-labelled.
const xid = '10.0.0.1:8091:5576000000000000712';
const branchId = '5576000000000000714';
const logLine = 'Global lock on [stock:42] is holding by 5576000000000000714';

interface Question {
  en: string;
  zh: string;
  tool: string;
  /** Text that these arguments must hold. */
  input: Record<string, string>;
}

export const questions: Question[] = [
  {
    en: `Order 88123 has been stuck for ten minutes. Its xid is ${xid}. Why?`,
    zh: `订单 88123 卡了十分钟了，xid 是 ${xid}，什么原因？`,
    tool: 'diagnoseTransaction',
    input: { xid },
  },
  {
    en: 'We keep getting Global lock wait timeout on table stock, id 42. Who has it, and why does it not let go?',
    zh: 'stock 表 id 为 42 的行一直报 Global lock wait timeout，是谁占着，为什么不释放？',
    tool: 'diagnoseTransaction',
    input: { table: 'stock', pk: '42' },
  },
  {
    en: `What is going on here? "${logLine}"`,
    zh: `这是怎么回事？“${logLine}”`,
    tool: 'diagnoseTransaction',
    input: {},
  },
  {
    en: 'I was just paged for checkout errors in prod. Is anything wrong with Seata?',
    zh: 'prod 环境下单报错告警了，看看 Seata 有没有问题？',
    tool: 'healthCheck',
    input: { env: 'prod' },
  },
  {
    en: 'Give me the list of failed or hanging transactions since 2027-01-08 09:00:00.',
    zh: '把 2027-01-08 09:00:00 以来失败或挂起的事务列出来。',
    tool: 'getAbnormalSessions',
    input: { timeStart: '2027-01-08 09:00:00' },
  },
  {
    en: 'Show the createOrder transactions that order-service began, in cluster public/west.',
    zh: '查一下 public/west 集群里 order-service 发起的 createOrder 事务。',
    tool: 'queryGlobalSession',
    input: { applicationId: 'order-service', transactionName: 'createOrder', cluster: 'public/west' },
  },
  {
    en: 'Which rows of the account table are locked right now? Just list them.',
    zh: 'account 表现在有哪些行被锁着？列出来就行。',
    tool: 'queryGlobalLock',
    input: { tableName: 'account' },
  },
  {
    en: `The rollback of ${xid} says dirty data. Show me the before and after images next to the row, and SQL to fix it.`,
    zh: `${xid} 回滚时提示脏数据，把前后镜像和当前行对比一下，再给我修数据的 SQL。`,
    tool: 'analyzeUndoLog',
    input: { xid },
  },
  {
    en: 'Does "rm client is not connected" show up in the TC logs?',
    zh: 'TC 日志里有没有 "rm client is not connected"？',
    tool: 'getServerLogFile',
    input: { keyword: 'rm client is not connected' },
  },
  {
    en: 'How many rows in undo_log of the stock database have log_status = 1?',
    zh: 'stock 库的 undo_log 里 log_status = 1 的有多少条？',
    tool: 'runSql',
    input: { database: 'stock' },
  },
  {
    en: `I have put the row back. ${xid} is still RollbackFailed, so make it roll back again.`,
    zh: `数据我已经改回去了，${xid} 还是 RollbackFailed，让它重新回滚一次。`,
    tool: 'changeGlobalStatus',
    input: { xid },
  },
  {
    en: `${xid} retries every second and floods the log. Hold it until we have deployed the fix.`,
    zh: `${xid} 每秒都在重试，日志刷屏了，先让它停一停，等我们发完版再说。`,
    tool: 'stopGlobalSession',
    input: { xid },
  },
  {
    en: `${xid} is gone from global_table, but its locks are still there. I have checked the data. Release them.`,
    zh: `global_table 里已经没有 ${xid} 了，但锁还在。数据我核对过了，把锁释放掉。`,
    tool: 'deleteGlobalLock',
    input: { xid },
  },
  {
    en: `I settled the rows of branch ${branchId} of ${xid} by hand. Remove that branch. I confirm.`,
    zh: `${xid} 的分支 ${branchId} 的数据我已经手工处理好了，把这个分支删掉，我确认。`,
    tool: 'deleteBranchSession',
    input: { xid, branchId },
  },
  {
    en: 'Which TC nodes do we have, and what version do they run?',
    zh: '我们有哪些 TC 节点，都是什么版本？',
    tool: 'getTCNameSpaces',
    input: {},
  },
  {
    en: 'Is there an RPC interface that does refunds?',
    zh: '有没有做退款（refund）的 RPC 接口？',
    tool: 'dubbo_list_services',
    input: {},
  },
  {
    en: 'What fields does the parameter of OrderService.queryOrders have?',
    zh: 'OrderService.queryOrders 的入参有哪些字段？',
    tool: 'dubbo_get_service_detail',
    input: { service: 'OrderService' },
  },
  {
    en: 'Use getOrder(long) of OrderService to see whether order 1694000000000087810 was paid.',
    zh: '调一下 OrderService 的 getOrder(long)，看看订单 1694000000000087810 付款了没有。',
    tool: 'dubbo_invoke',
    input: { service: 'OrderService', args: '1694000000000087810' },
  },
  {
    en: 'Am I on test or on production at the moment?',
    zh: '我现在连的是测试环境还是生产环境？',
    tool: 'dubbo_list_envs',
    input: {},
  },
  {
    en: 'From here on, look at uat.',
    zh: '接下来都查 uat 环境。',
    tool: 'dubbo_switch_env',
    input: { env: 'uat' },
  },
];
