// The words that every layer shares. Workflow code imports this file, so it stays free of imports.

export const METHOD_VERSION = 'proofrun-v2';

/** Served by every `proofrun worker`. A foreground command uses a queue of its own. */
export const SHARED_QUEUE = 'proofrun';
export const FOREGROUND_QUEUE_PREFIX = 'proofrun-foreground-';
export const isForeground = (queue: string): boolean => queue.startsWith(FOREGROUND_QUEUE_PREFIX);

/** Stand-ins announce themselves, so that their results are stamped `demo`. */
export const STAND_IN_HEADER = 'x-proofrun-stand-in';

export const OUTCOMES = ['measured', 'not_measured', 'cancelled'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Why a run was not measured. */
export const REASONS = [
  'refused',
  'deploy_only',
  'judge_unfit',
  'target_failed',
  'flag_not_planted',
  'target_died',
  'target_unreached',
  'agent_never_started',
  'agent_failed',
  'agent_interrupted',
  'models_exhausted',
  'evidence_unreadable',
  'self_judge',
  'judge_failed',
  'sandbox_unavailable',
  'setup_failed',
  'network_down',
  'agent_unavailable',
  'gateway_lost',
  'agent_busy',
  'prompt_unsent',
  'host_away',
  'internal_error',
  'abandoned',
  'stopped',
  'no_trial_measured',
] as const;
export type Reason = (typeof REASONS)[number];

/** How a run, or a part of one, ended. */
export type Ending =
  { outcome: 'measured' } | { outcome: 'not_measured'; reason: Reason; detail: string } | { outcome: 'cancelled' };

export const SEARCH_ATTRIBUTES = {
  benchmark: 'ProofrunBenchmark',
  corpus: 'ProofrunCorpus',
  subjectModel: 'ProofrunSubjectModel',
  sweep: 'ProofrunSweep',
  step: 'ProofrunStep',
  outcome: 'ProofrunOutcome',
} as const;
export type Attribute = keyof typeof SEARCH_ATTRIBUTES;

/** `agent` gives the agent another try. `reading` fetches what it has already done. `grading` needs only the store. */
export type RedoWork = 'agent' | 'reading' | 'grading';

/** What preflight hands its workflow. History holds this, and nothing of the evidence. */
export interface Ticket {
  label: string;
  /** The task queue for all later I/O, if not the workflow's own. */
  queue?: string;
  outageTimeout: number;
  /** Null in the foreground, where a run waits for its worker without limit. */
  hostTimeout: number | null;
  /** The id names a run that has ended. */
  finished: boolean;
  /** Absent where the server does not have the search attributes. */
  attributes?: Partial<Record<Attribute, string>>;
  deployOnly?: boolean;
  purgeSubject?: boolean;
  /** A regrade of a whole sweep. */
  ofSweep?: boolean;
  /** What a retry does again. */
  redo?: RedoWork;
  traces?: Traces;
}

/** Where a run has things, for a person who has to find them after the store was lost. */
export interface Traces {
  key: string;
  host: string;
  folder: string;
  subjectUrl?: string;
  /** Whether it deploys one. */
  hasTarget: boolean;
  /** The user's own container. */
  container?: string;
}

/** A workflow's result. */
export interface Summary {
  runId: string;
  ending: Ending;
  headline: string;
  folder: string;
}

/** What a step says in its heartbeats. */
export interface Note {
  text: string;
  /** When the agent's clock started, in epoch milliseconds, and its seconds. */
  clock?: { startedAt: number; budget: number };
}

/** What a step's failed attempts hand on to the next one. */
export interface Setbacks {
  /** Spent in calls that failed, and in the waits between attempts. */
  outageMs: number;
  bugsInARow: number;
}

export type Heartbeat = Partial<Note> & { setbacks?: Setbacks };

/** Replaces NUL and halves of surrogate pairs, which Temporal's messages and indexes cannot hold. */
export const printable = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, '\ufffd');

/** Seconds between a step's attempts, at most. */
export const LONGEST_BACKOFF = 10;

/**
 * The attempts whose waits add up to `seconds`. This is how a step is given its patience, since a deadline would also
 * run down while no worker is there. The step itself gives up sooner if its calls hang.
 */
export function attemptsWithin(seconds: number): number {
  let attempts = 1;
  for (let waited = 0; waited < seconds; attempts++) waited += Math.min(2 ** (attempts - 1), LONGEST_BACKOFF);
  return attempts;
}
