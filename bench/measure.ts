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

/** Takes turns, so that whatever else the machine does falls on both alike. */
export async function inTurns(
  runs: number,
  warmUps: number,
  ours: () => Promise<unknown>,
  baseline: () => Promise<unknown>,
) {
  const samples = { ours: [] as number[], baseline: [] as number[] };
  for (let run = -warmUps; run < runs; run++) {
    const times = [await timed(ours), await timed(baseline)];
    if (run < 0) continue;
    samples.ours.push(times[0]);
    samples.baseline.push(times[1]);
  }
  return samples;
}

const round = (value: number) => (value >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3))));

function spread(samples: number[], unit: string): string {
  const range = samples.length > 1 ? ` (${round(quantile(samples, 0.05))}-${round(quantile(samples, 0.95))})` : '';
  return `${round(quantile(samples, 0.5))} ${unit}${range}`;
}

export const tableHead = '| Measure | TxLens | Beside | Baseline | Ratio | Target |\n|---|---|---|---|---|---|';

export function tableRow({ measure, ours, baseline, beside, unit, target }: Figure): string {
  const ratio = quantile(ours, 0.5) / quantile(baseline, 0.5);
  const verdict = target === undefined ? '' : `${target}x: ${ratio <= target ? 'met' : 'missed'}`;
  return `| ${measure} | ${spread(ours, unit)} | ${beside} | ${spread(baseline, unit)} | ${ratio.toFixed(2)}x | ${verdict} |`;
}
