import { z } from 'zod';
import { artexInput } from '../security/input.ts';
import { ciGateFields } from '../compare/ci-gate.ts';
import { commonFields, runId } from '../input/common.ts';
import { count, money, number, secondsOrZero, text, toggle } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { nativeInput } from '../native/input.ts';
import { BENCHMARKS } from '../run.ts';

/** Part of a trial's input. It is checked once the parts are put together. A key left blank in YAML is not given. */
const part = z
  .record(z.string(), z.unknown())
  .nullable()
  .transform((settings) => Object.fromEntries(Object.entries(settings ?? {}).filter(([, value]) => value !== null)));

const { outRoot, outageTimeout, hostTimeout } = commonFields;

/** The settings that are also flags of `proofrun sweep`, where they win over the file. */
export const sweepFlags = {
  sweepId: runId()
    .max(100, 'must be at most 100 characters')
    .optional()
    .describe('the workflow id; repeating it runs only the missing trials'),
  replicates: count().default(1).describe('trials of each arm on each case'),
  concurrency: number(z.int().min(1).max(LIMITS.concurrency)).default(1).describe('trials at once'),
  seed: count(0).default(1).describe('decides the order of the trials'),
  retries: count(0).default(2).describe('further tries of a trial whose agent never began, or whose grading failed'),
  retryDelay: secondsOrZero().default(10).describe('seconds before such a try'),
  maxUnmeasured: count().default(5).describe('stop after this many unmeasured trials in a row'),
  maxTokens: count().optional().describe("start no trial once the agents' tokens reach this"),
  maxCost: money().optional().describe("start no trial once the agents' cost reaches this many US dollars"),
  maxHours: number(z.number().positive()).optional().describe('start no trial after this many hours'),
  purgeSubject: toggle().describe("delete each trial's task, company and assets from ARTEX afterwards"),
  baseline: text().optional().describe('a sweep, SWEEP@ARM, run or result file to check for regressions against'),
  stopEarly: toggle().describe('stop each arm once its verdict against the first is known; replicates is the cap'),
  ...ciGateFields,
  batch: count().default(300).describe('after this many trials, wait for those running and start a fresh history'),
  artexUrl: artexInput.shape.artexUrl,
  judgeUrl: artexInput.shape.judgeUrl,
  openaiUrl: nativeInput.shape.openaiUrl,
  outRoot,
  outageTimeout,
  hostTimeout,
};

/** A sweep file, and the input of the `sweep` workflow. */
export const sweepInput = z.strictObject({
  $schema: z.string().optional(),
  benchmark: z.enum(BENCHMARKS).default('artex'),
  defaults: part.default({}).describe("each trial's input is this, then its case, then its arm"),
  arms: z
    .record(z.string(), part)
    .refine((arms) => Object.keys(arms).length > 0, 'needs at least one arm')
    .refine(
      (arms) => Object.keys(arms).every((name) => /^[^@\p{Cc}]{1,40}$/u.test(name)),
      'names must have 1 to 40 characters and no "@"',
    ),
  cases: z.array(part).min(1).default([{}]).describe('a case may have a `name`; a challenge id may hold * and ?'),
  ...sweepFlags,
});

export type SweepSettings = z.output<typeof sweepInput>;
