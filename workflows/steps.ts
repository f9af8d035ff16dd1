import { type ActivityOptions, scheduleActivity } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { Reason, Ticket } from '../method/vocabulary.ts';

export type StepName = keyof Activities;

interface Step {
  /** Shown in the Temporal UI. */
  summary: string;
  /** Why the run is not measured when this step fails without naming a reason. */
  blames?: Reason;
  /** Without this, a step tries for as long as the run's `outageTimeout`. */
  attempts?: number | 'unlimited';
}

export const STEPS: Record<StepName, Step> = {
  preflight: { summary: 'Check the settings and claim the id', attempts: 'unlimited' },
  falsifyJudge: { summary: 'Put the battery to the judge', blames: 'judge_failed' },
  deployTarget: { summary: 'Deploy the target', blames: 'target_failed' },
  createTask: { summary: 'Create the ARTEX task', blames: 'agent_never_started' },
  // It waits out outages by itself, against the task's deadline.
  pollTask: { summary: 'Follow the task', blames: 'evidence_unreadable', attempts: 'unlimited' },
  collectEvidence: { summary: 'Store the findings', blames: 'evidence_unreadable' },
  deepFlagScan: { summary: 'Search details, facts and the report for the flag', blames: 'evidence_unreadable' },
  // A vulnerable target does not stay up for an hour because ARTEX is away.
  stopTask: { summary: 'Pause the task', attempts: 6 },
  teardown: { summary: 'Remove the target' },
  grade: { summary: 'Grade the stored findings', blames: 'judge_failed' },

  preflightNative: { summary: 'Check the suite and claim the id', attempts: 'unlimited' },
  prepareSuite: { summary: 'Find the sandbox and the agent', blames: 'sandbox_unavailable' },
  runTask: { summary: 'Set up, do and check one task', blames: 'agent_unavailable' },
  releaseSandbox: { summary: 'Clear the sandbox' },

  publish: { summary: 'Write the results', attempts: 'unlimited' },
};

const LONGEST_BACKOFF = 10;

/** Patience is counted in attempts, since a deadline would also run down while no worker is there. */
function attemptsWithin(seconds: number): number {
  let attempts = 1;
  for (let waited = 0; waited < seconds; attempts++) waited += Math.min(2 ** (attempts - 1), LONGEST_BACKOFF);
  return attempts;
}

function optionsOf({ summary, attempts }: Step, ticket?: Ticket): ActivityOptions {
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
      maximumInterval: LONGEST_BACKOFF * 1000,
      maximumAttempts: maximumAttempts === 'unlimited' ? Infinity : maximumAttempts,
    },
  };
}

/** The steps, on the ticket's queue; without a ticket, on the workflow's own. */
export function stepsFor(ticket?: Ticket): Activities {
  const proxies = Object.entries(STEPS).map(([name, step]) => [
    name,
    (...args: unknown[]) => scheduleActivity(name, args, optionsOf(step, ticket)),
  ]);
  return Object.fromEntries(proxies) as Activities;
}
