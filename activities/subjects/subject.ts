import type { Work } from '../../method/native/record.ts';
import type { Task } from '../../method/native/suite.ts';
import type { Checkpoints } from '../../store/checkpoints.ts';
import type { Sandbox } from '../environments/sandbox/sandbox.ts';

/** One try at one task. */
export interface Attempt {
  task: Task;
  /** The task's prompt, filled in. */
  prompt: string;
  sandbox: Sandbox;
  /** Outlives a crash, for this attempt alone. */
  memory<Shape>(): Checkpoints<Shape>;
}

/**
 * An agent under test. Throwing `TaskNotMeasured` costs the one task; any other `NotMeasured` also costs those that
 * remain.
 */
export interface Subject {
  /** Whether an attempt whose sandbox was lost may begin again. */
  repeatable: boolean;
  /** Throws unless the agent is there. May name something that only one run at a time can use. */
  check?(): Promise<{ exclusive?: string; standIn?: boolean }>;
  /** Returns when the agent can take a task. Called before the sandbox is prepared for it. */
  ready?(): Promise<void>;
  /** Has the agent do the task. After a crash it is called again, and must then go on rather than start over. */
  work(attempt: Attempt): Promise<Work>;
}
