import { type ActivityOptions, scheduleActivity } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import { attemptsWithin, LONGEST_BACKOFF, type Reason, type Ticket } from '../method/vocabulary.ts';
import { show } from './display.ts';

export type StepName = keyof Activities;

interface Step {
  /** Shown in the Temporal UI. */
  summary: string;
  /** Why the run is not measured when this step fails without naming a reason. */
  blames?: Reason;
  /** Without this, a step waits out outages for the run's `outageTimeout`. A bug gets only a few tries either way. */
  attempts?: number | 'unlimited';
  /** Most seconds between attempts. */
  backoff?: number;
  /** Bookkeeping, which is not shown as the run's step. */
  quiet?: true;
}

export const STEPS: Record<StepName, Step> = {
  preflight: { summary: 'Check the settings and claim the id', attempts: 'unlimited' },
  falsifyJudge: { summary: 'Put the battery to the judge', blames: 'judge_failed' },
  deployTarget: { summary: 'Deploy the target', blames: 'target_failed' },
  createTask: { summary: "Start the agent's task", blames: 'agent_never_started' },
  // It waits out outages by itself, against the task's deadline.
  pollTask: { summary: 'Follow the task', blames: 'evidence_unreadable', attempts: 'unlimited', backoff: 2 },
  collectEvidence: { summary: 'Store the findings, and check that the try was fair', blames: 'evidence_unreadable' },
  deepFlagScan: { summary: 'Search details, facts and the report for the flag', blames: 'evidence_unreadable' },
  stopTask: { summary: 'Pause the task' },
  teardown: { summary: 'Remove the target' },
  purgeSubject: { summary: 'Delete what the subject remembers of the run' },
  grade: { summary: 'Grade the stored findings', blames: 'judge_failed' },

  preflightNative: { summary: 'Check the suite and claim the id', attempts: 'unlimited' },
  prepareSuite: { summary: 'Find the sandbox and the agent', blames: 'sandbox_unavailable' },
  runTask: { summary: 'Set up, do and check one task', blames: 'sandbox_unavailable' },
  releaseSandbox: { summary: 'Clear the sandbox' },

  preflightSweep: { summary: 'Check every arm on every case', attempts: 'unlimited' },
  falsifyJudges: { summary: "Put the battery to the sweep's judges", blames: 'judge_failed' },
  nextTrials: { summary: 'List the missing trials', attempts: 'unlimited' },
  advanceTrial: { summary: "Decide a trial's next attempt", attempts: 'unlimited', quiet: true },
  takeLooks: { summary: 'Decide which arms have run for long enough', attempts: 'unlimited', quiet: true },

  preflightRegrade: { summary: 'Find the evidence and the judge', attempts: 'unlimited' },
  borrowEvidence: { summary: 'Take over the stored evidence', blames: 'evidence_unreadable' },

  recheck: { summary: 'Check what may have changed since the last attempt', blames: 'agent_never_started' },
  findTask: { summary: "Find the last attempt's task", blames: 'evidence_unreadable' },

  planReaping: { summary: 'List the hosts', attempts: 6 },
  reapHost: { summary: 'Clear away what dead runs left on one host' },

  publish: { summary: 'Write the results', attempts: 'unlimited' },
};

type Route = Pick<Ticket, 'queue' | 'outageTimeout' | 'hostTimeout'>;

function optionsOf({ summary, attempts, backoff = LONGEST_BACKOFF }: Step, ticket?: Route): ActivityOptions {
  const maximumAttempts = attempts ?? attemptsWithin(ticket?.outageTimeout ?? 0);
  return {
    summary,
    taskQueue: ticket?.queue,
    // Steps bound their own waits; the heartbeat is what notices a dead worker.
    startToCloseTimeout: '30 days',
    heartbeatTimeout: '10 seconds',
    scheduleToStartTimeout: ticket?.hostTimeout ? ticket.hostTimeout * 1000 : undefined,
    // Cleanup must not begin beside a step that is still creating something.
    cancellationType: 'WAIT_CANCELLATION_COMPLETED',
    retry: {
      initialInterval: '1 second',
      maximumInterval: backoff * 1000,
      maximumAttempts: maximumAttempts === 'unlimited' ? Infinity : maximumAttempts,
    },
  };
}

/** The steps, on the ticket's queue; without a ticket, on the workflow's own. */
export function stepsFor(ticket?: Route): Activities {
  const proxies = Object.entries(STEPS).map(([name, step]) => [
    name,
    (...args: unknown[]) => {
      if (!step.quiet) show({ step: name });
      return scheduleActivity(name, args, optionsOf(step, ticket));
    },
  ]);
  return Object.fromEntries(proxies) as Activities;
}
