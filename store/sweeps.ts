// A sweep as the store has it: its planned trials with their attempts, its baseline and its decisions.
import type { Side } from '../method/compare/side.ts';
import { groupBy } from '../method/group.ts';
import type { Run } from '../method/run.ts';
import { plannedTrials, trialName } from '../method/sweep/order.ts';
import type { Attempt, SweepPlan, Trial } from '../method/sweep/record.ts';
import type { StoredSweep } from '../method/sweep/result.ts';
import { spentOn } from '../method/sweep/spending.ts';
import type { Decisions, Look } from '../method/sweep/stop-record.ts';
import { takesLooks } from '../method/sweep/stopping.ts';
import type { AttemptWithRun } from './attempts.ts';
import type { Store } from './store.ts';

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

/** That of the last attempt. But a flag or a task that was measured still counts while the rest is tried again. */
function observationOf(rows: readonly AttemptWithRun[]): Trial['observation'] {
  let observation: Trial['observation'] = null;
  let retried = false;
  for (const row of rows) {
    observation = row.observation ?? (row.regrades || retried ? observation : null);
    retried ||= row.retry === 'asked';
  }
  return observation;
}

export async function loadTrials(store: Store, { id, plan }: Run<SweepPlan>): Promise<Trial[]> {
  const byTrial = groupBy(await store.attempts.all(id), trialName);
  return plannedTrials(plan).map((key) => {
    const rows = byTrial.get(trialName(key)) ?? [];
    return { ...key, attempts: rows.map(attemptOf), observation: observationOf(rows), spent: spentOn(rows) };
  });
}

const decisionsIn = (store: Store, sweepId: string) => store.checkpoints<Record<string, Look>>(sweepId, 'decision ');

/** The first decision on an arm is final. */
export const keepDecision = (store: Store, sweepId: string, arm: string, look: Look): Promise<Look> =>
  decisionsIn(store, sweepId).keep(arm, look);

export async function loadDecisions(store: Store, { id, plan }: Run<SweepPlan>): Promise<Decisions> {
  const kept = takesLooks(plan) ? await decisionsIn(store, id).all() : {};
  return new Map(Object.entries(kept as Record<string, Look>));
}

export const loadStoredSweep = async (store: Store, run: Run<SweepPlan>): Promise<StoredSweep> => ({
  run,
  trials: await loadTrials(store, run),
  baseline: await store.checkpoints<{ baseline: Side[] }>(run.id).get('baseline'),
  decisions: await loadDecisions(store, run),
});
