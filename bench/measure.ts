import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface Figure {
  measure: string;
  ours: number[];
  baseline: number[];
  /** What the baseline is. */
  beside: string;
  unit: 'ms' | 'MB' | 'tokens';
  /** The most that ours may be, as a multiple of the baseline. */
  target?: number;
  /** The most that ours may be above the baseline. */
  margin?: number;
}

const quantile = (samples: number[], share: number) =>
  samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))];

export const residentMegabytes = (pid: number) =>
  Number(spawnSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' }).stdout) / 1024;

/** The most that the process has ever had resident. Linux only. */
export const peakMegabytes = (pid: number) =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;

/** A figure against a fixed budget. */
export const within = (measure: string, ours: number, most: number, unit: Figure['unit']): Figure => ({
  measure,
  ours: [ours],
  baseline: [most],
  beside: 'the budget',
  unit,
  target: 1,
});

export async function timed(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

export async function inARow(runs: number, warmUps: number, action: () => Promise<unknown>): Promise<number[]> {
  const samples: number[] = [];
  for (let run = -warmUps; run < runs; run++) samples.push(await timed(action));
  return samples.slice(warmUps);
}

/** Takes turns, so that whatever else the machine does falls on all alike. */
export async function inRounds<Name extends string>(
  runs: number,
  warmUps: number,
  actions: Record<Name, () => Promise<unknown>>,
) {
  const names = Object.keys(actions) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
  for (let run = -warmUps; run < runs; run++) {
    for (const name of names) {
      const time = await timed(actions[name]);
      if (run >= 0) samples[name].push(time);
    }
  }
  return samples;
}

export const inTurns = (
  runs: number,
  warmUps: number,
  ours: () => Promise<unknown>,
  baseline: () => Promise<unknown>,
) => inRounds(runs, warmUps, { ours, baseline });

/** A figure at its median, and again at its 95th percentile. */
export const atBothPercentiles = (figure: Figure): Figure[] => [
  { ...figure, measure: `${figure.measure}, p50` },
  {
    ...figure,
    measure: 'The same, p95',
    ours: [quantile(figure.ours, 0.95)],
    baseline: [quantile(figure.baseline, 0.95)],
  },
];

export interface Reading {
  times: number[];
  tokens: number;
}

/** Ten times the input may take ten times as long. The reply may grow only by its longer numbers. */
export const tenfold = (measure: string, beside: string, small: Reading, large: Reading): Figure[] => [
  { measure, ours: large.times, baseline: small.times, beside, unit: 'ms', target: 10 },
  { measure: 'Its reply', ours: [large.tokens], baseline: [small.tokens], beside, unit: 'tokens', target: 1.1 },
];

const round = (value: number) => (value >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3))));

function spread(samples: number[], unit: string): string {
  const range = samples.length > 1 ? ` (${round(quantile(samples, 0.05))}-${round(quantile(samples, 0.95))})` : '';
  return `${round(quantile(samples, 0.5))} ${unit}${range}`;
}

export const tableHead = '| Measure | TxLens | Beside | Baseline | Ratio | Target |\n|---|---|---|---|---|---|';

export function tableRow({ measure, ours, baseline, beside, unit, target, margin }: Figure): string {
  const [our, their] = [quantile(ours, 0.5), quantile(baseline, 0.5)];
  const verdict = (goal: string, isMet: boolean) => `${goal}: ${isMet ? 'met' : 'missed'}`;
  const cells = [measure, spread(ours, unit), beside, spread(baseline, unit)];
  const ratio = `${(our / their).toFixed(2)}x`;
  if (margin !== undefined) {
    const difference = `${our < their ? '' : '+'}${(our - their).toFixed(2)} ${unit}`;
    cells.push(`${ratio}, ${difference}`, verdict(`+${margin} ${unit}`, our - their <= margin));
  } else {
    cells.push(ratio, target === undefined ? '' : verdict(`${round(target)}x`, our / their <= target));
  }
  return `| ${cells.join(' | ')} |`;
}
