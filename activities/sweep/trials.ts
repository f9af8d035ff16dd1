// A sweep's bookkeeping. It reads and writes only the store, so any worker can do it.
import type { ArtexCheckpoints, ArtexPlan } from '../../method/security/record.ts';
import { type Run, WORKFLOW_TYPES } from '../../method/run.ts';
import { attemptId, plannedTrials, trialCount, trialInput, trialName } from '../../method/sweep/order.ts';
import type { SweepPlan, TrialKey } from '../../method/sweep/record.ts';
import { regradeInput } from '../../method/sweep/regrade-input.ts';
import { artexRetry, nativeRetry, type Retry } from '../../method/sweep/retry.ts';
import type { Ending, Outcome } from '../../method/vocabulary.ts';
import type { AttemptRow, AttemptWithRun } from '../../store/attempts.ts';
import type { Store } from '../../store/store.ts';
import type { Dependencies } from '../dependencies.ts';

/** What to start next for a trial, or how it ended. */
export type Move =
  { start: { type: string; runId: string; input: object } } | { start?: undefined; outcome: Outcome; tokens: number };

const mayRetry = (last: AttemptRow, { settings }: SweepPlan) => last.retry !== null && last.number <= settings.retries;

/** The trials from `from` on that have not had their last attempt, and the totals of those that have. */
export async function missingTrials(store: Store, { id, plan }: Run<SweepPlan>, from = 0) {
  const lastAttempts = new Map((await store.attempts.all(id)).map((row) => [trialName(row), row]));
  const missing: { key: TrialKey; position: number }[] = [];
  const totals = { done: 0, measured: 0, tokens: 0 };
  for (const [position, key] of plannedTrials(plan).entries()) {
    const last = lastAttempts.get(trialName(key));
    if (last?.ended && !mayRetry(last, plan)) {
      totals.done++;
      totals.measured += Number(last.ending?.outcome === 'measured');
      totals.tokens += last.observation?.tokens ?? 0;
    } else if (position >= from) {
      missing.push({ key, position });
    }
  }
  return { missing, ...totals };
}

function startOf(
  { plan }: Run<SweepPlan>,
  key: TrialKey,
  { runId, regrades }: Pick<AttemptRow, 'runId' | 'regrades'>,
): Move {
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

async function retryOf(
  store: Store,
  { plan }: Run<SweepPlan>,
  { runId, regrades }: AttemptRow,
  ending: Ending,
): Promise<Retry | null> {
  if (ending.outcome === 'measured') return null;
  const saved = await store.checkpoints<ArtexCheckpoints>(runId).all();
  if (regrades)
    return saved.verdicts || (ending.outcome === 'not_measured' && ending.reason === 'self_judge') ? null : 'regrade';
  if (plan.settings.benchmark === 'native') return nativeRetry(ending, Object.keys(saved));
  return artexRetry(ending, saved, (await store.runs.get<ArtexPlan>(runId)).plan.judge !== null);
}

/** In a regraded sweep, a trial with nothing to grade keeps the run that it had. */
async function firstRegrade(store: Store, sweep: Run<SweepPlan>, of: string, key: TrialKey): Promise<Move> {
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

const endOf = ({ ending, observation }: AttemptWithRun): Move => ({
  outcome: ending?.outcome ?? 'not_measured',
  tokens: observation?.tokens ?? 0,
});

export const trialSteps = ({ store }: Dependencies) => ({
  /** The next trials to run, and the rules for running them. */
  async nextTrials(id: string, from: number) {
    const sweep = await store.runs.get<SweepPlan>(id);
    const { concurrency, batch, retryDelay, maxUnmeasured, maxTokens, maxHours } = sweep.plan.settings;
    const { missing, ...totals } = await missingTrials(store, sweep, from);
    // The window drains at the end of a batch, so a batch is at least twice as wide.
    const size = Math.max(batch, 2 * concurrency);
    return {
      trials: missing.slice(0, size).map(({ key }) => key),
      continueFrom: missing[size]?.position,
      total: trialCount(sweep.plan),
      rules: { concurrency, retryDelay, maxUnmeasured, maxTokens, maxHours },
      ...totals,
    };
  },

  /** Decides a trial's next move. `closed` is the attempt whose workflow has just ended, if any. */
  async advanceTrial(id: string, key: TrialKey, closed?: { runId: string; failure?: string }): Promise<Move> {
    const sweep = await store.runs.get<SweepPlan>(id);
    const last = await store.attempts.last(id, key);
    if (!last && sweep.plan.regrade) return firstRegrade(store, sweep, sweep.plan.regrade.of, key);

    if (last && !last.ended) {
      if (last.ending) {
        last.retry = await retryOf(store, sweep, last, last.ending);
        await store.attempts.end(id, last.runId, last.retry);
      } else if (closed?.runId !== last.runId) {
        return startOf(sweep, key, last);
      } else if (await store.runs.find(last.runId)) {
        // Someone terminated it. It keeps its task, for `reap` or for a repeat of the sweep.
        return endOf(last);
      } else {
        last.retry = last.regrades ? 'regrade' : 'again';
        await store.attempts.end(id, last.runId, last.retry, closed.failure ?? 'It ended before it began.');
      }
    }
    const justCancelled = closed && last?.ending?.outcome === 'cancelled';
    if (last && (justCancelled || !mayRetry(last, sweep.plan))) return endOf(last);

    const number = (last?.number ?? 0) + 1;
    const next = {
      runId: attemptId(id, key, number),
      regrades: last?.retry === 'regrade' ? (last.regrades ?? last.runId) : null,
    };
    await store.attempts.add(id, key, number, next.runId, next.regrades);
    return startOf(sweep, key, next);
  },
});
