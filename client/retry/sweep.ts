import { redoOf } from '../../activities/retry/next-attempt.ts';
import { checkCells } from '../../activities/sweep/cases.ts';
import { loadStoppedArms } from '../../activities/sweep/looks.ts';
import { type BillItem, billOf, itemOf } from '../../method/retry/bill.ts';
import type { Run } from '../../method/run.ts';
import type { ArtexCheckpoints } from '../../method/security/record.ts';
import { attemptId, plannedTrials, trialName } from '../../method/sweep/order.ts';
import type { SweepPlan, TrialKey } from '../../method/sweep/record.ts';
import { dollars, someOf } from '../../method/wording.ts';
import type { AttemptWithRun } from '../../store/attempts.ts';
import type { Store } from '../../store/store.ts';
import type { Services } from '../connect.ts';
import type { Offer } from './offer.ts';

interface TrialOffer {
  item?: BillItem;
  /** The attempt after which the sweep must be asked for another. */
  after?: string;
  note?: string;
}

const GRADING = { work: 'grading', agentSeconds: 0, asksJudge: true } as const;

/** Prices a trial that begins from nothing. Each cell is looked at once, and only if such a trial needs it. */
function wholeTrials({ plan }: Run<SweepPlan>) {
  const worstSeconds = new Map<string, number>();
  return async (key: TrialKey, runId: string): Promise<BillItem> => {
    const cell = JSON.stringify([key.arm, key.case]);
    if (!worstSeconds.has(cell)) {
      const settings = { ...plan.settings, arms: { [key.arm]: plan.settings.arms[key.arm] ?? {} } };
      const cases = plan.cases.filter(({ name }) => name === key.case);
      const [checked] = await checkCells(settings, cases);
      worstSeconds.set(cell, checked?.worstSeconds ?? 0);
    }
    const agentSeconds = worstSeconds.get(cell) ?? 0;
    return itemOf(runId, { work: 'agent', agentSeconds, asksJudge: plan.judges.length > 0 });
  };
}

async function hasFairEvidence(store: Store, sweepId: string, key: TrialKey): Promise<boolean> {
  const last = await store.attempts.last(sweepId, key);
  return Boolean(last && (await store.checkpoints<ArtexCheckpoints>(last.regrades ?? last.runId).get('fair')));
}

function trialOffers(store: Store, sweep: Run<SweepPlan>) {
  const { regrade } = sweep.plan;
  const wholeTrial = wholeTrials(sweep);

  async function ofUnbegun(key: TrialKey): Promise<TrialOffer> {
    const runId = attemptId(sweep.id, key, 1);
    if (!regrade) return { item: await wholeTrial(key, runId) };
    return (await hasFairEvidence(store, regrade.of, key)) ? { item: itemOf(runId, GRADING) } : {};
  }

  return async (key: TrialKey, last?: AttemptWithRun): Promise<TrialOffer> => {
    if (!last) return ofUnbegun(key);
    const { runId, regrades, claimed, ended, ending } = last;
    if (ending?.outcome === 'measured') return {};
    if (regrade && !regrades) return { note: `${runId}: It has no fair try to grade, and a regrade starts no agent.` };
    // It was refused or terminated. One that the sweep has not settled goes on by itself.
    if (!claimed || !ending) {
      const work = regrades ? 'grading' : ((await store.runs.find(runId))?.plan.retry?.work ?? 'agent');
      const item =
        work === 'agent'
          ? await wholeTrial(key, runId)
          : itemOf(runId, { work, agentSeconds: 0, asksJudge: sweep.plan.judges.length > 0 });
      return { item, after: ended ? runId : undefined };
    }
    const redo = await redoOf(store, { ...(await store.runs.get(runId)), ending });
    if (!redo.work) return { note: redo.why && `${runId}: ${redo.why}` };
    return { item: itemOf(runId, redo), after: runId };
  };
}

function budgetNotes({ maxTokens, maxCost, maxHours }: SweepPlan['settings']): string[] {
  const budgets = [maxTokens && `${maxTokens} tokens`, maxCost && dollars(maxCost), maxHours && `${maxHours} hours`]
    .filter(Boolean)
    .join(' and ');
  return budgets ? [`The sweep keeps its budget of ${budgets}; repeat \`proofrun sweep\` to raise it.`] : [];
}

export async function offerForSweep({ store }: Services, sweep: Run<SweepPlan>): Promise<Offer> {
  const { id, ending } = sweep;
  if (ending?.outcome === 'not_measured' && ending.reason === 'judge_unfit') {
    return { bill: billOf(id, [], ['Its judge failed the battery, and a retry keeps the judge.']) };
  }
  const lastAttempts = new Map((await store.attempts.all(id)).map((row) => [trialName(row), row]));
  const offerFor = trialOffers(store, sweep);
  const offers: TrialOffer[] = [];
  const stopped = await loadStoppedArms(store, sweep);
  if (stopped.length > 0) offers.push({ note: `Left alone, since their verdicts are final: ${someOf(stopped)}.` });
  for (const key of plannedTrials(sweep.plan).filter(({ arm }) => !stopped.includes(arm))) {
    offers.push(await offerFor(key, lastAttempts.get(trialName(key))));
  }

  const items = offers.flatMap(({ item }) => item ?? []);
  const notes = offers.flatMap(({ note }) => note ?? []);
  if (items.length === 0) return { bill: billOf(id, [], notes.length > 0 ? notes : ['Everything was measured.']) };

  const work = items.every((item) => item.work === 'grading') ? 'grading' : 'agent';
  const plan: SweepPlan = { ...sweep.plan, retry: { work, earlier: [] } };
  const asked = offers.flatMap(({ after }) => after ?? []);
  return {
    bill: billOf(id, items, [...notes, ...budgetNotes(plan.settings)]),
    next: { plan, record: () => store.retries.reopenSweep(id, plan, asked) },
  };
}
