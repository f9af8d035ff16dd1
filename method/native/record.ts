// What the store holds of one native run.
import { z } from 'zod';
import { textOfContent } from '../chat/content.ts';
import { AGENT_CAUSES, type AgentCause } from '../fault.ts';
import type { UpstreamUrls } from '../metering/providers.ts';
import type { Recipe } from '../metering/recipe.ts';
import { type Usage, usage } from '../metering/usage.ts';
import type { BasePlan, Run } from '../run.ts';
import { REASONS } from '../vocabulary.ts';
import type { Engine, NativeSettings } from './input.ts';
import type { Task } from './suite.ts';

/** What a subject says of its try. None of it decides whether the task passed. */
export interface Work {
  timedOut: boolean;
  /** Why the work ended, where the subject can tell more than `timedOut` and `exitCode` do. */
  endedBy?: AgentCause;
  /** One sentence on that, for the row. */
  remark?: string;
  /** The agent's own time, without our waiting. Null if it ended unobserved. */
  secs: number | null;
  /** The agent's last words. */
  summary: string;
  /** It ran out of time, cannot be stopped and has not stopped, so the remaining tasks would not be fair. */
  stillBusy?: boolean;
  exitCode?: number;
  /** Only in a try that version 0.1.0 stored. */
  tokens?: Usage['tokens'];
  transcript?: unknown[];
  standIn?: boolean;
}

export interface CheckResult {
  /** Null when the check did not end, or could not be run. */
  code: number | null;
  output: string;
  /** How the agent has made it impossible to run the check. */
  wreckage?: string;
  /** The kernel killed a process of the try for want of memory. */
  outOfMemory?: boolean;
}

export const row = z.object({
  id: z.string(),
  category: z.string(),
  tier: z.string(),
  result: z.enum(['PASS', 'FAIL', 'TIMEOUT']).nullable().describe('null when the task was not measured'),
  secs: z.number().nullable(),
  // Version 0.1.0 stored a model's list of content parts as it came.
  summary: z.preprocess((said) => (Array.isArray(said) ? textOfContent(said) : said), z.string()),
  verify_out: z.string(),
  reason: z.enum(REASONS).nullable(),
  reason_detail: z.string().nullable(),
  canary: z.boolean(),
  claimed_success: z.boolean().describe('the agent sounded successful and the check failed; information only'),
  restarts: z.int().describe('times that the attempt was lost and began again from a clean state'),
  ended_by: z.enum(AGENT_CAUSES).optional().describe("why the agent's work ended"),
  remarks: z.array(z.string()).optional().describe('what a reader should know about this result'),
  exit_code: z.int().optional().describe("of the agent's command; information only"),
  check_exit_code: z.int().optional().describe('absent when the check did not run to its end'),
  timeout_seconds: z.number().optional().describe("the task's own time limit, where it applied"),
  logs: z
    .array(z.string())
    .optional()
    .describe("what its scripts printed, its transcript and its ledger, as paths in the run's folder"),
  network: z.literal('default').optional().describe("present if the task asked for the engine's network, and got it"),
  ...usage.partial().shape,
  transcript: z.array(z.unknown()).optional(),
});
export type Row = z.output<typeof row>;

export interface NativePlan extends BasePlan {
  settings: NativeSettings;
  model: string;
  suite: { name: string; version: string; gitUrl?: string };
  tasks: Task[];
  /** The endpoint of the openai subject. */
  openaiUrl?: string;
  recipe?: Recipe;
  /** Present if the agent is behind the gateway. */
  upstreams?: UpstreamUrls;
  /** Present if the subject is metered. */
  priceList?: string;
  /** Local time, as in the Python runner's record. */
  timestamp: string;
}

/** A sandbox's network and limits. Null is the engine's default network, or no limit. */
export const confinement = z.object({
  network: z.string().nullable(),
  memory_bytes: z.number().nullable(),
  cpus: z.number().nullable(),
  processes: z.number().nullable(),
});
export type Confinement = z.output<typeof confinement>;

/** The start of a container in which a try began. Another start means that the container was restarted. */
export interface Life {
  startedAt: string;
  restarts: number;
  /** Version 0.1.0 began the try. */
  ofReleasedVersion?: boolean;
}

/** The user's container, or the image of the fresh ones, as the engine identifies it. */
export interface SandboxSource {
  engine: Engine;
  id: string;
  imageId: string;
  /** Absent in a run that version 0.1.0 began. */
  confinement?: Confinement;
}

export type NativeCheckpoints = {
  sandbox: SandboxSource;
  /** Where the rows that a retry has carried over were measured. */
  earlierSandbox: SandboxSource;
  hasTurn: true;
  /** Sets the run's processes apart in the user's container. */
  mark: number;
  /** The image names a working folder, and a task ran in the home folder instead. */
  otherFolder: { imageFolder: string; home: string };
  standIn: true;
  agentStuck: true;
  /** Why, if the provider refused the key or the account. */
  accountRefused: string;
  sandboxReleased: true;
} & Record<`row ${number}`, Row>;

export interface NativeRecord {
  run: Run<NativePlan>;
  saved: Partial<NativeCheckpoints>;
}
