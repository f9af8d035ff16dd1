// What the store holds of one sweep.
import type { Recipe } from '../metering/recipe.ts';
import type { Suite } from '../native/suite.ts';
import type { GroundTruth } from '../security/ground-truth.ts';
import type { JudgePlan, SubjectPlan } from '../security/record.ts';
import { type BasePlan, type Benchmark, planKindOf, type Run } from '../run.ts';
import type { Outcome, Reason } from '../vocabulary.ts';
import type { SweepSettings } from './input.ts';
import type { Observation } from './observation.ts';
import type { Spent } from './spending.ts';

export interface Case {
  /** By default the corpus or suite that it runs, as a single run's result names it. */
  name: string;
  settings: Record<string, unknown>;
}

/** A sweep's corpora, suites and recipes, by the name or path that its settings give. */
export interface PlannedFiles {
  corpora: Record<string, GroundTruth>;
  suites: Record<string, Suite & { name: string }>;
  recipes?: Record<string, Recipe>;
}

export interface SweepPlan extends BasePlan {
  settings: SweepSettings;
  /** With the patterns expanded. */
  cases: Case[];
  /** As they were when the sweep began. Version 0.1.0 did not keep them, so its trials read the disk. */
  files?: PlannedFiles;
  /** The replicates were raised after results could be seen, so any verdict is exploratory. */
  extended: boolean;
  /** The Temporal Schedule that started it. */
  schedule?: string;
  /** Its trials grade the evidence of this sweep again. */
  regrade?: { of: string; input: Record<string, unknown> };
  /** So that a resume can check its settings. */
  subject: SubjectPlan | null;
  judges: JudgePlan[];
  /** The worker's JUDGE_MODEL when the sweep began, which later trials keep whatever their worker's is. */
  judgeModel?: string;
  /** The arms whose subject does not say how many tokens it uses. */
  unmetered?: string[];
}

export const isSweep = (run: Run): run is Run<SweepPlan> => planKindOf(run) === 'sweep';

/** The benchmark that a run measures, grades again, or sweeps over. */
export function benchmarkOf(run: Run): Benchmark {
  const kind = planKindOf(run);
  return kind === 'sweep' ? (run.plan as SweepPlan).settings.benchmark : kind;
}

export interface TrialKey {
  arm: string;
  case: string;
  /** From 1. */
  replicate: number;
}

export interface Attempt {
  run_id: string;
  /** Null while it runs, or if its workflow was terminated. */
  outcome: Outcome | null;
  reason: Reason | null;
  reason_detail: string | null;
}

/** Every planned trial is one of these, with no attempts if it has not begun. The last attempt is the one that counts. */
export interface Trial extends TrialKey {
  attempts: Attempt[];
  /** Of the last attempt. Null if that has not ended, or was refused. */
  observation: Observation | null;
  /** Over all its attempts. */
  spent?: Spent;
}
