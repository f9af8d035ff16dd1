import { type ActivityOptions, scheduleActivity } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import { attemptsWithin, LONGEST_BACKOFF, type Reason, type Ticket } from '../method/vocabulary.ts';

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
  purgeSubject: { summary: 'Delete the task and company from ARTEX', attempts: 6 },
  grade: { summary: 'Grade the stored findings', blames: 'judge_failed' },

  preflightNative: { summary: 'Check the suite and claim the id', attempts: 'unlimited' },
  prepareSuite: { summary: 'Find the sandbox and the agent', blames: 'sandbox_unavailable' },
  runTask: { summary: 'Set up, do and check one task', blames: 'agent_unavailable' },
  releaseSandbox: { summary: 'Clear the sandbox' },

  preflightSweep: { summary: 'Check every arm on every case', attempts: 'unlimited' },
  falsifyJudges: { summary: "Put the battery to the sweep's judges", blames: 'judge_failed' },
  nextTrials: { summary: 'List the missing trials', attempts: 'unlimited' },
  advanceTrial: { summary: "Decide a trial's next attempt", attempts: 'unlimited' },

  preflightRegrade: { summary: 'Find the evidence and the judge', attempts: 'unlimited' },
  borrowEvidence: { summary: 'Take over the stored evidence', blames: 'evidence_unreadable' },

  publish: { summary: 'Write the results', attempts: 'unlimited' },
};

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
