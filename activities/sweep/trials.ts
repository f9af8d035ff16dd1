// A sweep's bookkeeping. It reads and writes only the store, so any worker can do it.
import { type CheckpointsOf, type PlanOf, rulesOf } from '../../method/benchmarks.ts';
import { isWhollyUnknown } from '../../method/metering/cost.ts';
import type { NativeCheckpoints } from '../../method/native/record.ts';
import type { ArtexCheckpoints } from '../../method/security/record.ts';
import { type Run, WORKFLOW_TYPES } from '../../method/run.ts';
import { FIRST_LOOK } from '../../method/stats/sequential.ts';
import { type Closed, type LastAttempt, nextMove, outcomeInSweep, paysAgain } from '../../method/sweep/next-move.ts';
import { attemptId, trialCount, trialInput } from '../../method/sweep/order.ts';
import type { SweepPlan, TrialKey } from '../../method/sweep/record.ts';
import { regradeInput } from '../../method/sweep/regrade-input.ts';
import { regradeRetry } from '../../method/sweep/retry.ts';
import { spentOn, type Used, usedOf } from '../../method/sweep/spending.ts';
import { takesLooks } from '../../method/sweep/stopping.ts';
import type { Ending, Outcome } from '../../method/vocabulary.ts';
import type { AttemptWithRun } from '../../store/attempts.ts';
import type { Store } from '../../store/store.ts';
import type { Dependencies } from '../dependencies.ts';
import { continueTrial } from '../retry/trial.ts';
import { loadStoppedArms } from './looks.ts';
import { missingTrials } from './missing.ts';

/** What to start next for a trial, or how it ended and what all its attempts used. */
export type Instruction =
  | { start: { type: string; runId: string; input: object } }
  | (Used & {
      start?: undefined;
      outcome: Outcome;
      /** Why no other trial should start. */
      halt?: string;
    });

function startOf(
  { plan }: Run<SweepPlan>,
  key: TrialKey,
  { runId, regrades }: Pick<LastAttempt, 'runId' | 'regrades'>,
): Instruction {
  const input = trialInput(plan, key);
  if (!regrades) return { start: { type: WORKFLOW_TYPES[plan.settings.benchmark], runId, input } };
  // The stored ground truth is used again, whatever has become of its file.
  const judging = Object.entries(input).filter(([name]) => name in regradeInput.shape && name !== 'corpus');
  return {
    start: {
      type: WORKFLOW_TYPES.regrade,
      runId,
      input: { ...(plan.regrade?.input ?? Object.fromEntries(judging)), id: regrades },
    },
  };
}

async function retryOf(store: Store, sweep: Run<SweepPlan>, { runId, regrades }: LastAttempt, ending: Ending) {
  if (ending.outcome === 'measured') return null;
  if (regrades) return regradeRetry(ending, await store.checkpoints<ArtexCheckpoints>(runId).all());
  const { plan } = await store.runs.get<PlanOf>(runId);
  const saved = await store.checkpoints<CheckpointsOf>(runId).all();
  return rulesOf(sweep.plan.settings.benchmark).retry(ending, saved, plan);
}

/** In a regraded sweep, a trial with nothing to grade keeps the run that it had. */
async function firstRegrade(store: Store, sweep: Run<SweepPlan>, of: string, key: TrialKey): Promise<Instruction> {
  const source = await store.attempts.last(of, key);
  const evidence = source?.regrades ?? source?.runId;
  const graded = source?.ending ? source.runId : evidence;
  if (graded && evidence && (await store.checkpoints<ArtexCheckpoints>(evidence).get('fair'))) {
    const runId = attemptId(sweep.id, key, 1);
    await store.attempts.add(sweep.id, key, 1, runId, graded);
    return startOf(sweep, key, { runId, regrades: graded });
  }
  if (source) await store.attempts.carryOver(sweep.id, source);
  return { outcome: 'cancelled', tokens: 0 };
}

async function haltAfter(store: Store, { settings }: SweepPlan, last?: AttemptWithRun): Promise<string | undefined> {
  if (settings.maxCost && last && outcomeInSweep(last) === 'measured' && isWhollyUnknown(last.observation?.spent)) {
    return `nothing is known of what ${last.runId} cost, so maxCost cannot be kept`;
  }
  if (last?.ending?.outcome !== 'not_measured') return undefined;
  return store.checkpoints<NativeCheckpoints>(last.runId).get('accountRefused');
}

/** Carries out the trial's moves until one gives the workflow something to do. */
async function advance(
  deps: Dependencies,
  sweep: Run<SweepPlan>,
  key: TrialKey,
  closed?: Closed,
): Promise<Instruction> {
  const { store } = deps;
  const { id, plan } = sweep;
  const attempts = await store.attempts.ofTrial(id, key);
  const last = attempts.at(-1);
  if (!last && plan.regrade) return firstRegrade(store, sweep, plan.regrade.of, key);

  const used = usedOf(spentOn(attempts));
  const move = nextMove(last, plan.settings.retries, closed);
  if (paysAgain(move) && (await loadStoppedArms(store, sweep)).includes(key.arm))
    return { outcome: 'cancelled', ...used };
  switch (move.kind) {
    case 'begin': {
      const runId = attemptId(id, key, move.number);
      await store.attempts.add(id, key, move.number, runId, move.regrades);
      return startOf(sweep, key, { runId, regrades: move.regrades });
    }
    case 'continue':
      await continueTrial(deps, id, key, move.after, move.ending);
      return advance(deps, sweep, key, closed);
    case 'resume': {
      const { runId } = move.attempt;
      const run = await store.runs.find(runId);
      if (!run?.plan.retry) return startOf(sweep, key, move.attempt);
      return { start: { type: WORKFLOW_TYPES[run.kind], runId, input: run.input } };
    }
    case 'settle':
      await store.attempts.end(id, move.attempt.runId, await retryOf(store, sweep, move.attempt, move.ending));
      return advance(deps, sweep, key, closed);
    case 'settle refused':
      await store.attempts.end(id, move.runId, move.retry, move.refusal);
      return advance(deps, sweep, key, closed);
    case 'finish':
      return { outcome: outcomeInSweep(last), ...used, halt: await haltAfter(store, plan, last) };
  }
}

export const trialSteps = (deps: Dependencies) => ({
  /** The next trials to run, and the rules for running them. */
  async nextTrials(id: string, from: number) {
    const { store } = deps;
    const sweep = await store.runs.get<SweepPlan>(id);
    const { replicates, concurrency, batch, retryDelay, maxUnmeasured, maxTokens, maxCost, maxHours } =
      sweep.plan.settings;
    const { missing, ...totals } = await missingTrials(store, sweep, from);
    // A batch ends by waiting for its last trials with places idle, so it is at least twice the concurrency.
    const size = Math.max(batch, 2 * concurrency);
    const next = missing[size];
    return {
      trials: missing.slice(0, size).map(({ trial }) => trial),
      continueFrom: next?.position,
      looks: takesLooks(sweep.plan)
        ? { first: FIRST_LOOK, last: next ? next.trial.replicate - 1 : replicates }
        : undefined,
      total: trialCount(sweep.plan),
      rules: { concurrency, retryDelay, maxUnmeasured, maxTokens, maxCost, maxHours },
      ...totals,
    };
  },

  /** Decides a trial's next move. `closed` is the attempt whose workflow has just ended, if any. */
  async advanceTrial(id: string, key: TrialKey, closed?: Closed): Promise<Instruction> {
    return advance(deps, await deps.store.runs.get<SweepPlan>(id), key, closed);
  },
});
