import type { Interval } from './wilson.ts';

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const round = (value: number, digits = 4): number => Number(value.toFixed(digits));

export const roundInterval = (interval: Interval | null): Interval | null =>
  interval && [round(interval[0]), round(interval[1])];

/** A rounded quotient, or null where there was nothing to divide by. */
export const ratio = (part: number, whole: number, digits = 4): number | null =>
  whole === 0 ? null : round(part / whole, digits);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** The sample variance. It is 0 for a single value, and for values that differ only by rounding error. */
export function variance(values: readonly number[]): number {
  const centre = mean(values);
  const squares = sum(values.map((value) => (value - centre) ** 2));
  return squares < 1e-18 ? 0 : squares / (values.length - 1);
}

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));
