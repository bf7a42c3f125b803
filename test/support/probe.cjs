// Preloaded into a server. On SIGUSR2 it prints what the process holds, with handles and timers that are unref'd too.
const { createHook } = require('node:async_hooks');

const timers = new Set();
createHook({
  trackPromises: false,
  init: (id, type) => type === 'Timeout' && timers.add(id),
  destroy: (id) => timers.delete(id),
}).enable();

let count = 0;
process.on('SIGUSR2', () => {
  globalThis.gc();
  process.report.excludeNetwork = true;
  const handles = process.report.getReport().libuv;
  const open = (kind) => handles.filter(({ type }) => type === kind).length;
  const heapMb = Math.round(process.memoryUsage().heapUsed / 2 ** 20);
  const held = { sockets: open('tcp'), pipes: open('pipe'), children: open('process'), timers: timers.size, heapMb };
  console.log(`held ${++count} ${JSON.stringify(held)}`);
});
