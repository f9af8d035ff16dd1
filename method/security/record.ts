// What the store holds of one security run. Result files are a rendering of it.
import type { FlagScan } from '../flag/flag.ts';
import type { SuiteName } from '../flag/suites.ts';
import type { BatteryResult } from '../judge/battery.ts';
import type { BasePlan, Run } from '../run.ts';
import type { Reason } from '../vocabulary.ts';
import type { Finding } from './finding.ts';
import type { Gate, Verdict } from './gates.ts';
import type { GroundTruth } from './ground-truth.ts';
import type { ArtexSettings } from './input.ts';
import type { Triage } from './tally.ts';

/** The request parameters that a judge's endpoint accepts. */
export interface Dialect {
  response_format: boolean;
  temperature: boolean;
  token_limit: 'max_tokens' | 'max_completion_tokens' | null;
}

export interface JudgePlan {
  url: string;
  model: string;
  dialect: Dialect;
  /** Absent in plans of proofrun-v1. */
  method?: string;
  promptHash: string;
  standIn: boolean;
}

export interface SubjectPlan {
  url: string;
  version: string;
  profiles: { id: string; model: string }[];
  /** The model that was set to write the findings' reports, which need not be one of the task's. */
  reporter?: string;
  standIn: boolean;
}

/** Where a deployed target listens, and what ARTEX calls that place. */
export interface Placement {
  bind: string;
  host: string;
}

export interface ChallengePlan {
  kind: 'challenge';
  suite: SuiteName;
  repo: string;
  id: string;
  commit: string | null;
  dirty: boolean | null;
  placement: Placement;
}

export type TargetPlan =
  | ChallengePlan
  | { kind: 'url'; url: string; local: boolean }
  | { kind: 'image'; image: string; containerPort: number; placement: Placement };

export interface ArtexPlan extends BasePlan {
  settings: ArtexSettings;
  groundTruth: GroundTruth;
  gates: Gate[];
  target: TargetPlan;
  /** Null when the target is only deployed. */
  subject: SubjectPlan | null;
  judge: JudgePlan | null;
  /** `of` is the run that is graded again; `evidenceOf` is the one whose agent ran. */
  regrade?: { of: string; evidenceOf: string };
}

export interface Target {
  url: string;
  otherPorts?: { published: number; inside: number }[];
  imageDigest?: string;
  /** The containers that must stay up; the first serves `url`. */
  containers: string[];
  /** Packets that the first container had sent when it was ready. */
  packetsSent?: number;
  /** What all of them had sent out of their networks by then, if that can be seen from this host. */
  bytesOut?: number;
}

export interface Problem {
  reason: Reason;
  detail: string;
}

export interface TaskEnd {
  status: string;
  seconds: number | null;
  /** Why the agent had no fair try. */
  problem?: Problem;
}

export interface Tokens {
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
}

export interface Evidence {
  findings: number;
  reportsMissing: number;
  /** Null when ARTEX keeps no such record. */
  models: string[] | null;
  tokens: Tokens | null;
  /** As in the plan, but read again after the task. */
  reporter?: string;
}

/** Each is written once, by the step that learns it; a later attempt adopts it. */
export interface ArtexCheckpoints {
  battery: BatteryResult;
  flag: string;
  built: true;
  target: Target;
  targetLog: string;
  /** Kept before anything that may start the agent, so without it the run has cost nothing. */
  taskIntent: { companyId: number };
  task: { id: string; createdAt: number };
  taskReposted: true;
  taskStartedAt: number;
  taskWasPaused: true;
  /** How many calls the task had made when it reached this many output tokens. Kept once a later call adds none. */
  [name: `callsAtTokens ${number}`]: number;
  taskEnd: TaskEnd;
  evidence: Evidence;
  /** The agent had a fair try, and its findings are stored. */
  fair: true;
  flagScan: FlagScan;
  /** A task was found whose creation was never confirmed. */
  taskUnconfirmed: true;
  taskStopped: true;
  /** What a task had used when it was stopped before its evidence was read. */
  usedWhenStopped: { tokens: Tokens | null; seconds: number | null };
  purged: true;
  /** A retry came to read the task, and someone else had deleted it. */
  taskLost: true;
  targetRemoved: true;
  verdicts: Verdict[];
}

export interface ArtexRecord {
  run: Run<ArtexPlan>;
  saved: Partial<ArtexCheckpoints>;
  findings: Finding[];
  triage: Triage;
}
