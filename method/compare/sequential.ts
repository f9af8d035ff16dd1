// Two arms of a sweep that stops early keep the verdict of their look. An ordinary test of the same runs is too sure.
import { z } from 'zod';
import { alphaAt, FIRST_LOOK, STOP_REASONS } from '../stats/sequential.ts';
import { type Look, savings } from '../sweep/stop-record.ts';
import type { Contrast, Levels } from './contrast.ts';
import type { Side } from './side.ts';

export const sequential = z.object({
  cap: z.int(),
  stop: z.enum(STOP_REASONS).nullable().describe('null if no look has decided'),
  saved: savings.describe('by the whole sweep'),
});

const OPPOSITES: Partial<Record<string, Look['stop']>> = { better: 'worse', worse: 'better' };

const mirrored = ({ a, b, difference, interval95: [low, high], stop, ...look }: Look): Look => ({
  ...look,
  a: b,
  b: a,
  difference: 0 - difference,
  interval95: [0 - high, 0 - low],
  stop: OPPOSITES[stop ?? ''] ?? stop,
});

export interface SequentialPair {
  look: Look | null;
  margin: number;
  levels: Levels;
  summary: z.output<typeof sequential>;
}

/** Present if one side is the first arm of such a sweep, and the other was held against it. */
export function sequentialPairOf(a: Side, b: Side): SequentialPair | undefined {
  if (!a.stopEarly || a.stopEarly.sweep !== b.stopEarly?.sweep) return undefined;
  const { cap, margin, arms, firstArm, saved } = a.stopEarly;
  const reversed = b.arm === firstArm;
  const [first, later] = reversed ? [b, a] : [a, b];
  const held = first.arm === firstArm && arms.find(({ arm }) => arm === later.arm);
  if (!held) return undefined;
  const look = held.look && reversed ? mirrored(held.look) : held.look;
  const design = { cap, margin, comparisons: arms.length };
  const levels = { verdict: alphaAt(cap, design), others: alphaAt(look?.rounds ?? FIRST_LOOK, design) };
  return { look, margin, levels, summary: { cap, stop: look?.stop ?? null, saved } };
}

/** The side as the look saw it. Trials that ended later change nothing. */
export function asSeenBy({ replicate }: Look, side: Side): Side {
  const cases = side.cases.map(({ name, observations, replicates = [] }) => {
    const seen = replicates.filter((number) => number <= replicate);
    return { name, observations: observations.slice(0, seen.length), replicates: seen, lost: replicate - seen.length };
  });
  return { ...side, cases };
}

export function withLook(main: Contrast, look: Look | null): Contrast {
  if (!look) return { ...main, anecdote: true };
  const { rounds, difference, interval95 } = look;
  const [a, b] = [
    { ...main.a, value: look.a },
    { ...main.b, value: look.b },
  ];
  return { ...main, design: 'sequential', rounds, a, b, difference, interval95, p: null, anecdote: false };
}
