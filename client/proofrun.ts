import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { Say } from '../infra/context.ts';
import { Refusal } from '../method/errors.ts';
import { hashOf } from '../method/hash.ts';
import { parse } from '../method/input/parse.ts';
import { idIn, INPUTS, type InputOf } from '../method/inputs.ts';
import { LIMITS, megabytes } from '../method/limits.ts';
import type { Result } from '../method/result.ts';
import { variablesNamedIn } from '../method/passed-variables.ts';
import type { RetryBill } from '../method/retry/bill.ts';
import { assertSameRun, type RunKind, WORKFLOW_TYPES } from '../method/run.ts';
import { FOREGROUND_QUEUE_PREFIX, isForeground, SHARED_QUEUE } from '../method/vocabulary.ts';
import { loadResult } from '../store/results.ts';
import { whyNoResult } from './closing.ts';
import { openServices, type Services } from './connect.ts';
import { Foreground } from './foreground.ts';
import { accessFor, type HostingOptions } from './hosting.ts';
import type { RetryOptions } from './retry/retry.ts';
import { newRunId } from './run-id.ts';
import { recordedStatus, type Status, statusOf } from './status.ts';

const WATCH_MS = 500;

export interface FollowOptions extends HostingOptions {
  onStatus?: (status: Status) => void;
}

/** Starts, follows and reads runs. */
export class Proofrun {
  private readonly foreground: Foreground;

  /** @internal */
  readonly services: Services;

  private constructor(services: Services) {
    this.services = services;
    this.foreground = new Foreground(services);
  }

  /** Connects to the configured Temporal and Postgres, or starts local ones. `say` hears of that. */
  static async connect(say: Say = () => undefined): Promise<Proofrun> {
    return new Proofrun(await openServices(say));
  }

  /**
   * Starts a run, or attaches to the one with this id, and returns the id. It makes progress while it is followed,
   * or with `detach` on any `proofrun worker`.
   */
  async start<Kind extends RunKind>(kind: Kind, input: InputOf<Kind>, { detach = false } = {}): Promise<string> {
    const schema: (typeof INPUTS)[RunKind] = INPUTS[kind];
    const settings = parse(schema, input, 'The input');
    const id = idIn(settings) ?? newRunId();
    const run = await this.services.store.runs.find(id);
    if (run) assertSameRun(run, kind, settings);
    this.foreground.passEnv.set(id, variablesNamedIn(settings));
    // Only a sweep's preflight can tell whether it has trials left.
    if (!run?.ending || kind === 'sweep') await this.launch(kind, id, settings, detach);
    return id;
  }

  /** Waits for a run's end, and is its worker meanwhile if it is a foreground run that has none. */
  async follow(id: string, options: FollowOptions = {}): Promise<Result> {
    const { client } = this.services;
    let status: Status | undefined = await this.status(id);
    const wasOpen = status.queue !== null;
    let closed: Promise<unknown> | undefined;

    while (!status || status.queue) {
      if (status?.queue) {
        const unserved = status.state === 'no worker' && isForeground(status.queue);
        if (unserved) await this.foreground.serve(id, status.queue, options);
        else options.onStatus?.(status);
        this.foreground.assertWorking();
      }
      // The long poll only cuts the last wait short. If it breaks, the next look starts another.
      closed ??= client.workflow
        .getHandle(id)
        .result()
        .catch(() => sleep(0))
        .finally(() => (closed = undefined));
      await Promise.race([closed, sleep(WATCH_MS, undefined, { ref: false })]);
      // Temporal or Postgres may be away for a while.
      status = await this.status(id).catch(() => sleep(WATCH_MS, undefined));
    }
    // The SDK may be waiting to retry the long poll, and would throw from a timer if the connection closed first.
    await closed;

    const refusal =
      (wasOpen || status.state === 'refused' || status.state === 'abandoned') && (await whyNoResult(this.services, id));
    if (refusal) throw refusal;
    return this.result(id);
  }

  /** Like `follow`, but first starts the workflow again if it was terminated. The run keeps its target and task. */
  async resume(id: string, options: FollowOptions = {}): Promise<Result> {
    if ((await this.status(id)).state === 'abandoned') {
      const run = await this.services.store.runs.get(id);
      await accessFor(run, options);
      await this.launch(run.kind, id, run.input, false);
    }
    return this.follow(id, options);
  }

  /**
   * Starts another attempt at what an ended run or sweep did not measure, under the same id, and returns what that
   * pays for. It makes progress as after `start`. With nothing to retry, or with `dryRun`, nothing changes.
   */
  async retry(id: string, options: RetryOptions = {}): Promise<RetryBill> {
    const { openRetry } = await import('./retry/retry.ts');
    const { bill, run } = await openRetry(this.services, id, options);
    if (run) await this.launch(run.kind, id, run.input, options.detach ?? false);
    return bill;
  }

  /** Asks a run to stop: its agent is paused and its target removed. `follow` sees that through. */
  async cancel(id: string): Promise<void> {
    const { state, queue } = await this.status(id);
    if (!queue) throw new Refusal(`The run "${id}" is not running: it is ${state.replace('_', ' ')}.`);
    await this.services.client.workflow.getHandle(id).cancel();
  }

  status(id: string): Promise<Status> {
    return statusOf(this.services.client, this.services.store, id);
  }

  /** The newest runs first; with `sweepId`, that sweep's trials. */
  async list(limit = 20, sweepId?: string): Promise<Status[]> {
    const runs = await this.services.store.runs.latest(limit, sweepId);
    return pMap(runs, (run) => (run.ending ? recordedStatus(run) : this.status(run.id)), { concurrency: 8 });
  }

  /** The runs that have not ended, including those that died before they could claim their id. */
  async unfinished(): Promise<Status[]> {
    const ids = new Set((await this.services.store.runs.unfinished()).map((run) => run.id));
    const types = Object.values(WORKFLOW_TYPES).map((type) => `'${type}'`);
    const query = `ExecutionStatus = 'Running' and WorkflowType in (${types.join(', ')})`;
    for await (const { workflowId, parentExecution } of this.services.client.workflow.list({ query })) {
      if (!parentExecution) ids.add(workflowId);
    }
    const statuses = await pMap(ids, (id) => this.status(id), { concurrency: 8 });
    return statuses.filter(({ queue, state }) => queue ?? state === 'abandoned');
  }

  /** What the store has of a run now, ended or not. */
  result(id: string): Promise<Result> {
    return loadResult(this.services.store, id);
  }

  /** Whether this process is the worker of a run that it follows. */
  get isWorker(): boolean {
    return this.foreground.isServing;
  }

  async close(): Promise<void> {
    await this.foreground.stop();
    await Promise.all([this.services.store.close(), this.services.client.connection.close()]);
  }

  private async launch(kind: RunKind, id: string, input: object, detach: boolean): Promise<void> {
    if (Buffer.byteLength(JSON.stringify(input)) > LIMITS.workflowInputBytes) {
      throw new Refusal(
        `The input is over the limit of ${megabytes(LIMITS.workflowInputBytes)} for a workflow; split it.`,
      );
    }
    await this.services.client.workflow.start(WORKFLOW_TYPES[kind], {
      workflowId: id,
      workflowIdConflictPolicy: 'USE_EXISTING',
      // By id, so that a sweep that is started again also serves the trials of its terminated self.
      taskQueue: detach ? SHARED_QUEUE : FOREGROUND_QUEUE_PREFIX + hashOf(id).slice(0, 16),
      args: [input],
    });
  }
}
