import type { Interval } from './wilson.ts';

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const round = (value: number, digits = 4): number => Number(value.toFixed(digits));

export const roundInterval = (interval: Interval | null): Interval | null =>
  interval && [round(interval[0]), round(interval[1])];

/** A rounded quotient, or null where there was nothing to divide by. */
export const ratio = (part: number, whole: number, digits = 4): number | null =>
  whole === 0 ? null : round(part / whole, digits);
