// What `retry` does again of a run that has ended, and what the next attempt takes over.
import { Refusal } from '../errors.ts';
import type { RedoWork } from '../vocabulary.ts';
import { shellWord } from '../wording.ts';

export interface Cost {
  /** The agent's time if it uses all that it may. */
  agentSeconds: number;
  asksJudge: boolean;
}

export interface Redo extends Cost {
  work: RedoWork;
  /** The native tasks that run again. */
  tasks?: string[];
  /** The checkpoints that the next attempt begins with. A step that finds its checkpoint does nothing. */
  carried: Record<string, unknown>;
  /** The logs that those checkpoints name. */
  logs?: string[];
}

export interface NoRedo {
  work: null;
  /** Why something stays unmeasured. Absent when everything was measured. */
  why?: string;
}

export const pick = <Saved extends object>(saved: Saved, names: readonly (keyof Saved)[]): Record<string, unknown> =>
  Object.fromEntries(Object.entries(saved).filter(([name]) => names.includes(name as keyof Saved)));

/** Two agents at once would both be paid for, and the first could do the second's work. */
export const agentMayBeAtWork = (id: string): Refusal =>
  new Refusal(
    `The agent of "${id}" was never seen to stop; \`proofrun reap ${shellWord(id)}\` stops it, and then it can be retried.`,
  );
