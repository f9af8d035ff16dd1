// What a sweep that may stop early has seen and decided. A deciding look is stored as it stands here.
import { z } from 'zod';
import { STOP_REASONS } from '../stats/sequential.ts';

export const look = z.object({
  rounds: z.int().describe('that counted; one in which the two arms measured nothing alike does not'),
  replicate: z.int().describe('the last that it read'),
  a: z.number().describe("the mean of the first arm's round scores"),
  b: z.number(),
  difference: z.number().describe('B less A'),
  interval95: z.tuple([z.number(), z.number()]).describe('sequential: it allows for every look'),
  stop: z.enum(STOP_REASONS).nullable().describe('null if the arm was to go on'),
});
export type Look = z.output<typeof look>;

/** By the name of a later arm. */
export type Decisions = Map<string, Look>;

export const savings = z.object({
  trials: z.int().describe('planned trials that were never begun, because their arm had stopped'),
  agent_hours: z.number().nullable().describe('estimated from the trials that did run'),
});
export type Savings = z.output<typeof savings>;

export const stopEarlySummary = z.object({
  cap: z.int(),
  margin: z.number(),
  arms: z
    .array(z.object({ arm: z.string(), look: look.nullable().describe('the latest; null before the first') }))
    .describe('each later arm against the first; empty in a regrade, which makes no looks'),
  saved: savings,
});
export type StopEarlySummary = z.output<typeof stopEarlySummary>;
