import { type Client, WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import { Refusal } from '../method/errors.ts';
import { hashOf } from '../method/hash.ts';
import { INPUTS } from '../method/inputs.ts';
import { LIMITS, megabytes } from '../method/limits.ts';
import { assertSameRun, type RunKind, SWEEP_LIMITS, WORKFLOW_TYPES } from '../method/run.ts';
import { FOREGROUND_QUEUE_PREFIX, SHARED_QUEUE } from '../method/vocabulary.ts';
import { historyOf } from './history.ts';

type Settings = Record<string, unknown>;

/** Until its preflight has claimed the id, only the workflow's own input says what a run is. */
async function assertSameWorkflow(client: Client, kind: RunKind, id: string, given: Settings): Promise<void> {
  const { workflowType, input } = await historyOf(client, id);
  // The `temporal` CLI gives an input without its defaults.
  const running: Settings | undefined = INPUTS[kind].safeParse(input).data;
  if (workflowType !== WORKFLOW_TYPES[kind] || !running) {
    throw new Refusal(`The run "${id}" exists with other settings; repeat its settings, or choose a new id.`);
  }
  assertSameRun({ id, kind, input: running }, kind, given);

  const unheeded = kind === 'sweep' ? SWEEP_LIMITS.filter((key) => running[key] !== given[key]) : [];
  if (unheeded.length) {
    throw new Refusal(
      `The sweep "${id}" is under way with another ${unheeded.join(', ')}; repeat this when it has ended or been cancelled.`,
    );
  }
}

/** Starts a run's workflow. If one with this id is open, it must be the same run. */
export async function launch(client: Client, kind: RunKind, id: string, input: Settings, detach: boolean) {
  if (Buffer.byteLength(JSON.stringify(input)) > LIMITS.workflowInputBytes) {
    throw new Refusal(
      `The input is over the limit of ${megabytes(LIMITS.workflowInputBytes)} for a workflow; split it.`,
    );
  }
  try {
    await client.workflow.start(WORKFLOW_TYPES[kind], {
      workflowId: id,
      // By id, so that a sweep that is started again also serves the trials of its terminated self.
      taskQueue: detach ? SHARED_QUEUE : FOREGROUND_QUEUE_PREFIX + hashOf(id).slice(0, 16),
      args: [input],
    });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    await assertSameWorkflow(client, kind, id, input);
  }
}
