import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { condition, continueAsNew, executeChild, sleep } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { MissingTrial } from '../activities/sweep/missing.ts';
import type { TrialKey } from '../method/sweep/record.ts';
import type { Used } from '../method/sweep/spending.ts';
import type { Ending, Ticket } from '../method/vocabulary.ts';
import { literal, show } from './display.ts';
import { messageOf, throwIfCancelled } from './failures.ts';
import { Rounds } from './rounds.ts';
import { stepsFor } from './steps.ts';
import { inWindow } from './window.ts';

/** What a sweep takes along when it continues as new. The rest is in the store. */
export interface Carried {
  from: number;
  /** Unmeasured trials in a row. */
  streak: number;
  startedAt: number;
}

type Rules = Awaited<ReturnType<Activities['nextTrials']>>['rules'];

function reasonToStop(rules: Rules, { streak, startedAt }: Carried, { tokens, cost = 0 }: Used) {
  const { maxUnmeasured, maxTokens, maxCost, maxHours } = rules;
  if (streak >= maxUnmeasured) return `${streak} trials in a row were not measured`;
  if (maxTokens && tokens >= maxTokens) return `the agents have used ${tokens} tokens, of a budget of ${maxTokens}`;
  if (maxCost && cost >= maxCost) return `its budget of $${maxCost} is spent`;
  if (maxHours && Date.now() - startedAt >= maxHours * 3_600_000) return `its budget of ${maxHours} hours is spent`;
  return undefined;
}

/** Runs a trial's attempts until one counts. However a child ends, the store says what that means. */
async function runTrial(step: Activities, id: string, key: TrialKey, retryDelay: number) {
  let move = await step.advanceTrial(id, key);
  while (move.start) {
    const { type, runId, input } = move.start;
    const failure = await executeChild(type, {
      workflowId: runId,
      args: [input],
      staticSummary: `Replicate ${key.replicate} of ${literal(key.arm)} on ${literal(key.case)}`,
      parentClosePolicy: 'REQUEST_CANCEL',
    }).then(
      () => undefined,
      (error: unknown) => error,
    );
    // The child of a terminated sweep with this id may still be cleaning up.
    const stillOpen = failure instanceof WorkflowExecutionAlreadyStartedError;
    move = await step.advanceTrial(
      id,
      key,
      stillOpen ? undefined : { runId, failure: failure ? messageOf(failure) : undefined },
    );
    if (move.start) await sleep(Math.max(retryDelay, 1) * 1000);
  }
  return move;
}

export async function runTrials(id: string, ticket: Ticket, input: unknown, carried?: Carried): Promise<Ending> {
  // On any worker: a sweep, unlike its trials, has nothing on one host.
  const step = stepsFor({ ...ticket, queue: undefined, hostTimeout: null });
  await step.falsifyJudges(id);

  const state = carried ?? { from: 0, streak: 0, startedAt: Date.now() };
  const { trials, continueFrom, looks, rules, total, ...totals } = await step.nextTrials(id, state.from);
  const rounds = looks && new Rounds(trials, rules.concurrency, looks, (through) => step.takeLooks(id, through));
  let stop: string | undefined;
  let failed = false;
  const counts = { done: totals.done, total, running: 0 };
  show({ step: 'trials', trials: counts });

  async function runInTurn(trial: MissingTrial): Promise<void> {
    if (rounds) await condition(() => failed || stop !== undefined || !rounds.isHeldBack(trial));
    if (failed || rounds?.isNeedless(trial)) return;
    // Trials under way are paid for, so a stop lets them finish.
    stop ??= reasonToStop(rules, state, totals);
    if (stop) return;
    const { earlier, ...key } = trial;
    show({ trials: Object.assign(counts, { running: counts.running + 1 }) });
    const { outcome, tokens, cost = 0, halt } = await runTrial(step, id, key, rules.retryDelay);
    stop ??= halt?.replace(/^The/, 'the').replace(/\.$/, '');
    show({ trials: Object.assign(counts, { running: counts.running - 1, done: counts.done + 1 }) });
    totals.tokens += tokens - (earlier?.tokens ?? 0);
    totals.cost += cost - (earlier?.cost ?? 0);
    totals.measured += Number(outcome === 'measured');
    if (outcome !== 'cancelled') state.streak = outcome === 'measured' ? 0 : state.streak + 1;
    if (rounds) await rounds.look(trial);
  }

  if (rounds) await rounds.look();
  await inWindow(trials, rules.concurrency, (trial) =>
    runInTurn(trial).catch((error: unknown) => {
      // Trials that are held back would otherwise wait for this one for ever.
      failed = true;
      throw error;
    }),
  );

  throwIfCancelled();
  if (stop && !rounds?.allStopped) {
    return { outcome: 'not_measured', reason: 'stopped', detail: `The sweep stopped: ${stop}.` };
  }
  if (continueFrom !== undefined && !rounds?.allStopped) await continueAsNew(input, { ...state, from: continueFrom });
  if (totals.measured === 0)
    return { outcome: 'not_measured', reason: 'no_trial_measured', detail: 'No trial was measured.' };
  return { outcome: 'measured' };
}
