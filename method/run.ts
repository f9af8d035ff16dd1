import { z } from 'zod';
import { Refusal } from './errors.ts';
import { hashOf } from './hash.ts';
import { DEFAULT_TIMEOUT } from './native/input.ts';
import type { RetryPlan } from './retry/attempts.ts';
import { type Ending, METHOD_VERSION, OUTCOMES, REASONS } from './vocabulary.ts';

/** The kinds of run that measure an agent themselves. A new one does not compile until every table has its line. */
export const BENCHMARKS = ['artex', 'native'] as const;
export type Benchmark = (typeof BENCHMARKS)[number];
export type RunKind = Benchmark | 'sweep' | 'regrade';

export const WORKFLOW_TYPES = {
  artex: 'artexBenchmark',
  native: 'nativeBenchmark',
  sweep: 'sweep',
  regrade: 'regrade',
} as const satisfies Record<RunKind, string>;

/** What preflight resolved for any kind of run. It never changes afterwards. */
export interface BasePlan {
  /** What is being run, in a few words. */
  label: string;
  /** Absolute folder of the result files. */
  folder: string;
  /** Where the JSON goes besides that folder. */
  recordFile?: string;
  /** The host and engine that have the run's resources. It is also the name of their task queue. */
  host: string;
  /** The Temporal namespace of its workflow. */
  namespace?: string;
  methodVersion: string;
  proofrunVersion: string;
  /** Present if `retry` began this attempt. */
  retry?: RetryPlan;
  /** The run of which this is an earlier attempt. */
  attemptOf?: string;
}

export interface Run<Plan extends BasePlan = BasePlan> {
  id: string;
  kind: RunKind;
  /** Random, and safe in any resource's name, which the id is not. */
  key: string;
  /** The parsed input, to refuse a repeated id with other settings. */
  input: Record<string, unknown>;
  plan: Plan;
  createdAt: Date;
  finishedAt: Date | null;
  ending: Ending | null;
}

/** The kind of plan, and so of result, that a run has. A regrade has the kind of what it grades again. */
export function planKindOf({ kind, plan }: Run): Benchmark | 'sweep' {
  if (kind !== 'regrade') return kind;
  return 'cases' in plan ? 'sweep' : 'artex';
}

export const SCHEMA_VERSION = 1;

/** Keys that open every result file. */
export const resultHeader = {
  schema_version: z.literal(SCHEMA_VERSION),
  run_id: z.string(),
  outcome: z.enum(OUTCOMES).nullable().describe('null while the run is under way'),
  reason: z.enum(REASONS).nullable(),
  reason_detail: z.string().nullable(),
  method_version: z.string().describe(`such as ${METHOD_VERSION}`),
  proofrun_version: z.string(),
  started_at: z.string(),
  finished_at: z.string().nullable(),
};

export function headerOf({ id, plan, ending, createdAt, finishedAt }: Run) {
  const excluded = ending?.outcome === 'not_measured' ? ending : undefined;
  return {
    schema_version: SCHEMA_VERSION,
    run_id: id,
    outcome: ending?.outcome ?? null,
    reason: excluded?.reason ?? null,
    reason_detail: excluded?.detail ?? null,
    method_version: plan.methodVersion,
    proofrun_version: plan.proofrunVersion,
    started_at: createdAt.toISOString(),
    finished_at: finishedAt?.toISOString() ?? null,
  } as const;
}

/** Local time, as the Python runners wrote it. */
export function timestamp(time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

/** Any text as one path segment. Different texts stay different. */
export function folderName(name: string): string {
  const safe = name.replace(/[^\w.@-]|^\./g, '_').slice(0, 100);
  return safe === name ? name : `${safe}-${hashOf(name).slice(0, 8)}`;
}

/** How far a sweep goes, and how its verdict is read. None of these changes what its trials measure. */
export const SWEEP_LIMITS = [
  ...['replicates', 'retries', 'retryDelay', 'maxUnmeasured', 'maxTokens', 'maxCost', 'maxHours', 'batch'],
  ...['failOnRegression', 'failOnInconclusive', 'margin'],
];
const SWEEP_MAY_CHANGE = ['sweepId', '$schema', ...SWEEP_LIMITS];

/** The error rates of a sweep that stops early hold only if these are fixed before its first round. */
const SEQUENTIAL_DESIGN = ['replicates', 'margin'];

/** These say where a server is or what to compare with, so a repeat may give one that the run went without. */
const MAY_BE_ADDED = ['artexUrl', 'judgeUrl', 'openaiUrl', 'baseline'];

/** Refuses an id that is repeated with other settings. The store has filled in the defaults that are newer than the run. */
export function assertSameRun(
  run: Pick<Run, 'id' | 'kind' | 'input'>,
  kind: RunKind,
  given: Record<string, unknown>,
): void {
  const mayChange = kind === 'sweep' ? SWEEP_MAY_CHANGE : ['runId'];
  const free = [...mayChange, ...MAY_BE_ADDED.filter((key) => !(key in run.input))];
  const redesigned =
    run.input.stopEarly === true &&
    given.stopEarly === true &&
    SEQUENTIAL_DESIGN.find((key) => run.input[key] !== given[key]);
  if (redesigned) {
    throw new Refusal(
      `The sweep "${run.id}" stops early, so its ${redesigned} must stay ${Number(run.input[redesigned])}; choose a new id for another design.`,
    );
  }
  if (Number(given.replicates) < Number(run.input.replicates)) {
    throw new Refusal(
      `The sweep "${run.id}" has ${Number(run.input.replicates)} replicates, which can only be raised.`,
    );
  }
  // Version 0.1.0 stored a native run's default time limit as if it had been typed.
  if (kind === 'native' && given.timeout === undefined && run.input.timeout === DEFAULT_TIMEOUT) free.push('timeout');
  const differs = (key: string) => !free.includes(key) && hashOf([run.input[key]]) !== hashOf([given[key]]);
  const changed = run.kind === kind ? Object.keys({ ...run.input, ...given }).filter(differs) : ['kind'];
  if (changed.length) {
    throw new Refusal(
      `The run "${run.id}" exists with another ${changed.join(', ')}; repeat its settings, or choose a new id.`,
    );
  }
}
