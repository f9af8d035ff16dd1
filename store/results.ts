// Results are made from the store whenever they are asked for; files are only a rendering.
import type { ArtexCheckpoints, ArtexPlan } from '../method/security/record.ts';
import { type ArtexResult, artexResult } from '../method/security/result.ts';
import type { Side } from '../method/compare/side.ts';
import type { NativeCheckpoints, NativePlan } from '../method/native/record.ts';
import { nativeResult } from '../method/native/result.ts';
import type { Result } from '../method/result.ts';
import { type Benchmark, planKindOf, type Run } from '../method/run.ts';
import { agreementOf } from '../method/sweep/agreement.ts';
import { observe } from '../method/benchmarks.ts';
import { plannedTrials, trialName } from '../method/sweep/order.ts';
import type { Attempt, SweepPlan, Trial } from '../method/sweep/record.ts';
import { sweepResult } from '../method/sweep/result.ts';
import type { AttemptWithRun } from './attempts.ts';
import type { Store } from './store.ts';

/** How many of a schedule's earlier sweeps a trend shows. */
const TREND_LENGTH = 30;

async function loadArtex(store: Store, run: Run<ArtexPlan>): Promise<ArtexResult> {
  const { regrade } = run.plan;
  const evidenceOf = regrade?.evidenceOf ?? run.id;
  const [saved, findings, triage] = await Promise.all([
    store.checkpoints<ArtexCheckpoints>(run.id).all(),
    store.evidence.findings(evidenceOf),
    store.triage.of(evidenceOf),
  ]);
  const result = artexResult({ run, saved, findings, triage });
  const first = regrade && (await store.runs.observation(regrade.of));
  return first ? { ...result, agreement: agreementOf([[first, observe(result)]]) } : result;
}

function attemptOf({ runId, ending, refusal }: AttemptWithRun): Attempt {
  if (refusal) return { run_id: runId, outcome: 'not_measured', reason: 'refused', reason_detail: refusal };
  const excluded = ending?.outcome === 'not_measured' ? ending : undefined;
  return {
    run_id: runId,
    outcome: ending?.outcome ?? null,
    reason: excluded?.reason ?? null,
    reason_detail: excluded?.detail ?? null,
  };
}

async function loadTrials(store: Store, { id, plan }: Run<SweepPlan>): Promise<Trial[]> {
  const trials = new Map<string, Trial>(
    plannedTrials(plan).map((key) => [trialName(key), { ...key, attempts: [], observation: null }]),
  );
  const retried = new Set<Trial>();
  for (const row of await store.attempts.all(id)) {
    const trial = trials.get(trialName(row));
    if (!trial) continue;
    trial.attempts.push(attemptOf(row));
    // A flag or a task that was measured still counts while the rest is tried again.
    trial.observation = row.observation ?? (row.regrades || retried.has(trial) ? trial.observation : null);
    if (row.retry === 'asked') retried.add(trial);
  }
  return [...trials.values()];
}

async function loadSweep(store: Store, run: Run<SweepPlan>) {
  const { schedule, regrade } = run.plan;
  const earlier = schedule ? await store.runs.ofSchedule(schedule, run.createdAt, TREND_LENGTH) : [];
  return sweepResult({
    run,
    trials: await loadTrials(store, run),
    baseline: await store.checkpoints<{ baseline: Side[] }>(run.id).get('baseline'),
    regraded: regrade && (await loadTrials(store, await store.runs.get(regrade.of))),
    history: await Promise.all(
      earlier.map(async (sweep) => ({
        id: sweep.id,
        startedAt: sweep.createdAt,
        trials: await loadTrials(store, sweep),
      })),
    ),
  });
}

async function loadNative(store: Store, run: Run<NativePlan>) {
  return nativeResult({ run, saved: await store.checkpoints<NativeCheckpoints>(run.id).all() });
}

const LOADERS: Record<Benchmark | 'sweep', (store: Store, run: Run) => Promise<Result>> = {
  artex: (store, run) => loadArtex(store, run as Run<ArtexPlan>),
  native: (store, run) => loadNative(store, run as Run<NativePlan>),
  sweep: (store, run) => loadSweep(store, run as Run<SweepPlan>),
};

export const resultOf = (store: Store, run: Run): Promise<Result> => LOADERS[planKindOf(run)](store, run);

/** A run's result as the store has it now. */
export const loadResult = async (store: Store, id: string): Promise<Result> =>
  resultOf(store, await store.runs.get(id));
