// What the store holds of one native run.
import { z } from 'zod';
import { textOfContent } from '../chat/content.ts';
import { AGENT_CAUSES, type AgentCause } from '../fault.ts';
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
  tokens?: { input_tokens: number; output_tokens: number };
  transcript?: unknown[];
  standIn?: boolean;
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
  tokens: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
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
  /** Local time, as in the Python runner's record. */
  timestamp: string;
}

/** The user's container, or the image of the fresh ones, as the engine identifies it. */
export interface SandboxSource {
  engine: Engine;
  id: string;
  imageId: string;
}

export type NativeCheckpoints = {
  sandbox: SandboxSource;
  hasTurn: true;
  standIn: true;
  agentStuck: true;
  sandboxReleased: true;
} & Record<`row ${number}`, Row>;

export interface NativeRecord {
  run: Run<NativePlan>;
  saved: Partial<NativeCheckpoints>;
}
