import type { Reading } from '../../method/metering/reading.ts';
import type { Work } from '../../method/native/record.ts';
import type { Task } from '../../method/native/suite.ts';
import type { Checkpoints } from '../../store/checkpoints.ts';
import type { Mount } from '../environments/engine/limits.ts';
import type { Sandbox } from '../environments/sandbox/sandbox.ts';
import type { Entrance } from '../metering/meter.ts';

/** One try at one task. */
export interface Attempt {
  task: Task;
  /** The task's prompt, filled in. */
  prompt: string;
  sandbox: Sandbox;
  /** Outlives a crash, for this attempt alone. */
  memory<Shape>(): Checkpoints<Shape>;
  /** Adds a file to the try's logs. */
  keepFile(name: string, content: string): Promise<void>;
  /** Present if the run's agent is behind the gateway. */
  gateway?: {
    whileOpen<T>(work: (entrance: Entrance) => Promise<T>): Promise<T>;
    close(timedOutAfter?: number): Promise<Reading>;
  };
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
  /** The folders of the worker's that the agent needs in its sandbox. */
  mounts?(): Promise<Mount[]>;
  /** Returns when the agent can take a task. Called before the sandbox is prepared for it. */
  ready?(): Promise<void>;
  /** Has the agent do the task. After a crash it is called again, and must then go on rather than start over. */
  work(attempt: Attempt): Promise<Work>;
}
