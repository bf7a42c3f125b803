// Under steady calls V8 doubles its young generation until that takes over 50 MB, though little in it is alive.
// Its limit can be set only on Node's command line, which is not ours. How much it grows by can be set at any time.

/** Of one of its two halves. With half of this, 1 MB replies take a seventh more CPU. */
const ENOUGH_BYTES = 12 * 2 ** 20;
const V8_GROWTH_FACTOR = 2;
/** Start-up has no need of this, or of the modules that it loads. */
const BEGIN_AFTER_MS = 1000;

let isHeld = false;

function hold(wanted: boolean): void {
  if (wanted === isHeld) return;
  isHeld = wanted;
  process.getBuiltinModule('node:v8').setFlagsFromString(`--semi-space-growth-factor=${wanted ? 1 : V8_GROWTH_FACTOR}`);
}

/** Looks after each collection, as V8 shrinks it in a quiet spell, and it must then be free to grow back. */
export function limitYoungGeneration(): void {
  function begin(): void {
    const { getHeapSpaceStatistics } = process.getBuiltinModule('node:v8');
    new PerformanceObserver(() => {
      const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
      hold(young !== undefined && young.space_used_size + young.space_available_size >= ENOUGH_BYTES);
    }).observe({ type: 'gc' });
  }
  setTimeout(begin, BEGIN_AFTER_MS).unref();
}

/** V8 accepts a code cache only under the flags that it was made under. */
export function withStartingFlags<T>(action: () => T): T {
  const wasHeld = isHeld;
  hold(false);
  try {
    return action();
  } finally {
    hold(wasHeld);
  }
}
