// Words for the measures, shared by the sweep report and the comparison.
import type { Interval } from '../method/stats/wilson.ts';
import type { Estimate } from '../method/sweep/estimate.ts';
import type { Measure } from '../method/sweep/measures.ts';
import type { Point } from './document.ts';
import { NOT_MEASURED, percent, range, rate } from './words.ts';

export const MEASURE_NAMES: Record<Measure, string> = {
  passed: 'Tasks passed',
  flag: 'Flags captured',
  score: 'Score',
  detected: 'Entries detected',
  case_score: 'Flags and points',
};

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const sweepSize = (arms: number, cases: number, replicates: number): string =>
  [counted(arms, 'arm'), counted(cases, 'case'), counted(replicates, 'replicate')].join(' × ');

export function estimateText({ value, hits, n }: Pick<Estimate, 'value' | 'hits' | 'n'>): string {
  if (value === null) return NOT_MEASURED;
  if (hits === null) return `${percent(value)} over ${counted(n, 'run')}`;
  // The two differ only where some tasks were measured more often than others.
  return Math.abs(value - hits / n) < 1e-4 ? rate(hits, n) : `${percent(value)}, weighted from ${hits}/${n}`;
}

export const precisionText = (bounds: Interval | null | undefined, valid: number | null | undefined): string =>
  bounds ? `${range(bounds)} of ${valid ?? 0} valid findings` : NOT_MEASURED;

export const intervalText = (interval: Interval | null): string => (interval ? range(interval) : NOT_MEASURED);

export function estimatePoint(
  label: string,
  estimate: Pick<Estimate, 'value' | 'hits' | 'n'>,
  interval: Interval | null,
): Point {
  const text = `${estimateText(estimate)}${interval ? ` · 95% interval ${range(interval)}` : ''}`;
  return { label, text, value: estimate.value, interval };
}

export const ratePoint = (
  label: string,
  hits: number | null,
  n: number | null,
  interval: Interval | null = null,
): Point => estimatePoint(label, { value: hits === null || !n ? null : hits / n, hits, n: n ?? 0 }, interval);

/** An entry or task, with its case where there are several. A flag is named by its case alone. */
export const itemName = (item: { case: string; id?: string; title?: string }, withCase: boolean): string =>
  item.id ? `${withCase ? `${item.case}: ` : ''}${[item.id, item.title].filter(Boolean).join(' ')}` : item.case;
