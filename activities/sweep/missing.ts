import { groupBy } from '../../method/group.ts';
import type { Run } from '../../method/run.ts';
import { mayRetry, outcomeInSweep } from '../../method/sweep/next-move.ts';
import { plannedTrials, trialName } from '../../method/sweep/order.ts';
import type { SweepPlan, TrialKey } from '../../method/sweep/record.ts';
import { spentOn, type Used, usedOf } from '../../method/sweep/spending.ts';
import type { Store } from '../../store/store.ts';
import { loadStoppedArms } from './looks.ts';

export interface MissingTrial extends TrialKey {
  /** Present if it has had an attempt. What that used is in the totals already. */
  earlier?: Used;
}

/** The trials from `from` on that have not had their last attempt, and the sweep's totals so far. */
export async function missingTrials(store: Store, sweep: Run<SweepPlan>, from = 0) {
  const { id, plan } = sweep;
  const attempts = groupBy(await store.attempts.all(id), trialName);
  const stopped = await loadStoppedArms(store, sweep);
  const missing: { trial: MissingTrial; position: number }[] = [];
  const totals = { done: 0, measured: 0, tokens: 0, cost: 0 };
  for (const [position, key] of plannedTrials(plan).entries()) {
    const rows = attempts.get(trialName(key)) ?? [];
    const [last, used] = [rows.at(-1), usedOf(spentOn(rows))];
    const hasStopped = stopped.includes(key.arm);
    totals.tokens += used.tokens;
    totals.cost += used.cost;
    if (last?.ended && (hasStopped || !mayRetry(last, plan.settings.retries))) {
      totals.done++;
      totals.measured += Number(outcomeInSweep(last) === 'measured');
    } else if (position >= from && (last || !hasStopped)) {
      missing.push({ trial: { ...key, ...(last && { earlier: used }) }, position });
    }
  }
  return { missing, ...totals };
}
