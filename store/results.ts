// Results are made from the store whenever they are asked for; files are only a rendering.
import type { ArtexCheckpoints, ArtexPlan } from '../method/security/record.ts';
import { type ArtexResult, artexResult } from '../method/security/result.ts';
import type { NativeCheckpoints, NativePlan } from '../method/native/record.ts';
import { nativeResult } from '../method/native/result.ts';
import type { Result } from '../method/result.ts';
import { type Benchmark, planKindOf, type Run } from '../method/run.ts';
import { agreementOf } from '../method/sweep/agreement.ts';
import { observe } from '../method/benchmarks.ts';
import type { SweepPlan } from '../method/sweep/record.ts';
import { type StoredSweep, sweepResult } from '../method/sweep/result.ts';
import type { Store } from './store.ts';
import { loadStoredSweep, loadTrials } from './sweeps.ts';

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

/** What a sweep reads of a run is kept beside it. Made again, it takes in new marks and newer keys. Returns the result. */
export async function refreshObservation(store: Store, run: Run): Promise<Result> {
  const result = await resultOf(store, run);
  if (result.kind !== 'sweep') await store.runs.keepObservation(run.id, observe(result));
  return result;
}

/** Version 0.1.0 kept neither the entries' titles nor the counts of findings there. */
async function withCurrentObservations(store: Store, run: Run<SweepPlan>): Promise<StoredSweep> {
  const sweep = await loadStoredSweep(store, run);
  const outdated = sweep.trials.flatMap(({ observation: seen }) =>
    seen?.kind === 'artex' && seen.findings === undefined ? seen.run_id : [],
  );
  for (const id of outdated) await refreshObservation(store, await store.runs.get(id));
  return outdated.length > 0 ? loadStoredSweep(store, run) : sweep;
}

async function loadSweep(store: Store, run: Run<SweepPlan>) {
  const { schedule, regrade } = run.plan;
  const earlier = schedule ? await store.runs.ofSchedule(schedule, run.createdAt, TREND_LENGTH) : [];
  return sweepResult({
    ...(await withCurrentObservations(store, run)),
    regraded: regrade && (await loadTrials(store, await store.runs.get(regrade.of))),
    history: await Promise.all(earlier.map((sweep) => loadStoredSweep(store, sweep))),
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
