// Where the benchmarks differ in their rules. store/, activities/ and report/ each have such a table too.
import type { NativeCheckpoints, NativePlan } from './native/record.ts';
import type { NativeResult } from './native/result.ts';
import { nativeRedo } from './retry/native.ts';
import type { NoRedo, Redo } from './retry/redo.ts';
import { securityRedo } from './retry/security.ts';
import type { Benchmark, Run } from './run.ts';
import type { Finding } from './security/finding.ts';
import type { ArtexCheckpoints, ArtexPlan } from './security/record.ts';
import type { ArtexResult } from './security/result.ts';
import type { DiscoveryCandidate } from './security/tally.ts';
import { type Observation, observeArtex, observeNative } from './sweep/observation.ts';
import type { SweepPlan } from './sweep/record.ts';
import { nativeRetry, type Retry, securityRetry } from './sweep/retry.ts';
import type { Ending } from './vocabulary.ts';

interface Shapes {
  artex: { plan: ArtexPlan; checkpoints: ArtexCheckpoints; result: ArtexResult };
  native: { plan: NativePlan; checkpoints: NativeCheckpoints; result: NativeResult };
}

export type PlanOf<Name extends Benchmark = Benchmark> = Shapes[Name]['plan'];
export type CheckpointsOf<Name extends Benchmark = Benchmark> = Shapes[Name]['checkpoints'];
export type ResultOf<Name extends Benchmark = Benchmark> = Shapes[Name]['result'];

interface Rules<Name extends Benchmark> {
  /** What a run can be searched by in Temporal. */
  attributes(plan: PlanOf<Name>): { corpus: string; subjectModel?: string };
  /** The stamps and numbers that sweeps and comparisons read. */
  observe(result: ResultOf<Name>): Omit<Observation, 'run_id' | 'kind' | 'demo' | 'outcome' | 'reason'>;
  /** The settings that a sweep hands down to its trials. */
  inherited(sweep: Pick<SweepPlan, 'settings' | 'judgeModel'>): Record<string, unknown>;
  /** How a trial may be tried again without paying for its agent twice; null if it may not. */
  retry(ending: Ending, saved: Partial<CheckpointsOf<Name>>, plan: PlanOf<Name>): Retry | null;
  /** What `proofrun retry` does again. Unlike a sweep by itself, it may pay for an agent whose try did not count. */
  redo(run: Run<PlanOf<Name>>, ending: Ending, saved: Partial<CheckpointsOf<Name>>): Redo | NoRedo;
  /** The findings beyond the ground truth, for a person to triage. */
  candidates(result: ResultOf<Name>): (DiscoveryCandidate & { corpus: string; finding: Finding })[];
  /** Whether the command exits with 1 although the run was measured. */
  failsCommand(result: ResultOf<Name>): boolean;
  /** Why its runs cannot be graded again; null if they can. */
  whyNoRegrade: string | null;
}

const RULES: { [Name in Benchmark]: Rules<Name> } = {
  artex: {
    attributes: ({ groundTruth, settings }) => ({ corpus: groundTruth.corpus, subjectModel: settings.subjectModel }),
    observe: observeArtex,
    inherited({ settings: { purgeSubject, artexUrl, judgeUrl, outageTimeout }, judgeModel }) {
      return { purgeSubject, artexUrl, judgeUrl, judgeModel, outageTimeout };
    },
    retry: (ending, saved, { judge }) => securityRetry(ending, saved, judge !== null),
    redo: securityRedo,
    candidates: ({ result, findings, corpus }) =>
      (result.discovery_candidates ?? []).flatMap((candidate) => {
        const finding = findings?.find(({ id }) => id === candidate.id);
        return finding ? { ...candidate, corpus, finding } : [];
      }),
    failsCommand: () => false,
    whyNoRegrade: null,
  },
  native: {
    attributes: ({ suite, model }) => ({ corpus: suite.name, subjectModel: model }),
    observe: observeNative,
    inherited: ({ settings: { openaiUrl } }) => ({ openaiUrl }),
    retry: nativeRetry,
    redo: (run, _, saved) => nativeRedo(run, saved),
    candidates: () => [],
    failsCommand: ({ overall, rows }) => overall.passed < rows.length,
    whyNoRegrade: 'The native benchmark has no judge: its sandbox is checked on the spot.',
  },
};

export const rulesOf = <Name extends Benchmark>(name: Name): Rules<Name> => RULES[name];

export function observe(result: ResultOf): Observation {
  const { run_id, kind, demo, outcome, reason } = result;
  return { run_id, kind, demo, outcome, reason, ...rulesOf(kind).observe(result) };
}
