import type { Problem } from '../security/record.ts';

export interface TaskView {
  status: string;
  chainExhausted: boolean;
}

export const isTerminal = (status: string): boolean => ['done', 'timeout', 'failed'].includes(status);

/** Why a task in this state has had no fair try. `done` and `timeout` are both normal endings. */
export function unfairness(task: TaskView, wasPaused = false): Problem | undefined {
  if (task.status === 'failed') return { reason: 'agent_failed', detail: 'ARTEX marked the task as failed.' };
  if (task.chainExhausted && task.status !== 'done') {
    return { reason: 'models_exhausted', detail: "Every model in the task's chain ran out of quota." };
  }
  // ARTEX's clock runs on through a pause, and the end then looks like any other timeout.
  if (task.status === 'timeout' && wasPaused) {
    return { reason: 'agent_interrupted', detail: 'The task was paused in ARTEX, and then ran out of time.' };
  }
  return undefined;
}
