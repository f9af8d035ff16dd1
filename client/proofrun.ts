import pMap from 'p-map';
import { describe, isOpen } from '../activities/temporal.ts';
import type { Say } from '../infra/context.ts';
import { Refusal } from '../method/errors.ts';
import { parse } from '../method/input/parse.ts';
import { idIn, INPUTS, type InputOf } from '../method/inputs.ts';
import type { Result } from '../method/result.ts';
import { variablesNamedIn } from '../method/passed-variables.ts';
import type { RetryBill } from '../method/retry/bill.ts';
import { assertSameRun, type RunKind } from '../method/run.ts';
import { isForeground } from '../method/vocabulary.ts';
import { loadResult } from '../store/results.ts';
import { whyNoResult } from './closing.ts';
import { openServices, type Services } from './connect.ts';
import { Foreground } from './foreground.ts';
import { accessFor, type HostingOptions } from './hosting.ts';
import type { RetryOptions } from './retry/options.ts';
import { launch } from './launching.ts';
import { lostRun } from './lost.ts';
import { asOutage, explained, isStoreGone, ServiceAway } from './outages.ts';
import { newRunId } from './run-id.ts';
import { recordedStatus, type Status, statusOf, unfinishedIds } from './status.ts';
import { type OnOutage, pacer, patiently } from './waiting.ts';

export interface FollowOptions extends HostingOptions {
  onStatus?: (status: Status) => void;
  /** Following waits for Temporal and Postgres without limit. This hears what is wrong, and null when it is over. */
  onOutage?: OnOutage;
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
    const run = await this.ask(this.services.store.runs.find(id));
    if (run) assertSameRun(run, kind, settings);
    // Only a sweep's preflight can tell whether it has trials left.
    if (!run?.ending || kind === 'sweep') await this.launch(kind, id, settings, detach);
    this.foreground.passEnv.set(id, variablesNamedIn(settings));
    return id;
  }

  /** Waits for a run's end, and is its worker meanwhile if it is a foreground run that has none. */
  async follow(id: string, options: FollowOptions = {}): Promise<Result> {
    const { client } = this.services;
    const waitFor = <T>(call: () => Promise<T>) => patiently(() => this.ask(call()), options.onOutage);
    const pace = pacer(client, id);
    try {
      let status = await waitFor(() => this.status(id));
      const wasOpen = status.queue !== null;
      // A worker without the record would fail the run, which another DATABASE_URL may yet finish.
      while (status.queue && status.state !== 'lost') {
        const { state, queue } = status;
        if (state === 'no worker' && isForeground(queue))
          await waitFor(() => this.foreground.serve(id, queue, options));
        else options.onStatus?.(status);
        this.foreground.assertWorking();
        await pace.pause();
        status = await waitFor(() => this.status(id).catch(asOutage));
      }
      if (status.state === 'lost') throw await waitFor(() => lostRun(client, id));

      const mayLackResult = wasOpen || status.state === 'refused' || status.state === 'abandoned';
      const refusal = mayLackResult && (await waitFor(() => whyNoResult(this.services, id)));
      if (refusal) throw refusal;
      return await waitFor(() => this.result(id));
    } catch (error) {
      throw isStoreGone(error) ? await waitFor(() => lostRun(client, id)) : error;
    } finally {
      pace.stop();
    }
  }

  /** Like `follow`, but first starts the workflow again if it was terminated. The run keeps its target and task. */
  async resume(id: string, options: FollowOptions = {}): Promise<Result> {
    if ((await patiently(() => this.status(id), options.onOutage)).state === 'abandoned') {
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
    const { client } = this.services;
    // Temporal alone is asked, so that a run can be cancelled while Postgres is away.
    if (isOpen(await this.ask(describe(client, id))))
      return void (await this.ask(client.workflow.getHandle(id).cancel()));
    const { state } = await this.status(id);
    if (state === 'lost') throw await this.ask(lostRun(client, id));
    throw new Refusal(`The run "${id}" is not running: it is ${state.replace('_', ' ')}.`);
  }

  status(id: string): Promise<Status> {
    return this.ask(statusOf(this.services.client, this.services.store, id));
  }

  /** The newest runs first; with `sweepId`, that sweep's trials. */
  async list(limit = 20, sweepId?: string): Promise<Status[]> {
    const runs = await this.ask(this.services.store.runs.latest(limit, sweepId));
    return pMap(runs, (run) => (run.ending ? recordedStatus(run) : this.status(run.id)), { concurrency: 8 });
  }

  /** The runs that have not ended, including those that died before they could claim their id. */
  async unfinished(): Promise<Status[]> {
    const ids = await this.ask(unfinishedIds(this.services.client, this.services.store));
    const statuses = await pMap(ids, (id) => this.status(id), { concurrency: 8 });
    return statuses.filter(({ queue, state }) => queue ?? state === 'abandoned');
  }

  /** What the store has of a run now, ended or not. */
  result(id: string): Promise<Result> {
    return this.ask(loadResult(this.services.store, id));
  }

  /** Whether this process is the worker of a run that it follows. */
  get isWorker(): boolean {
    return this.foreground.isServing;
  }

  async close(): Promise<void> {
    await this.foreground.stop();
    await Promise.all([this.services.store.close(), this.services.client.connection.close()]);
  }

  /** The answer of Temporal or Postgres, or one sentence if it is away. */
  private ask<T>(call: Promise<T>): Promise<T> {
    return call.catch((error: unknown) => {
      throw explained(error, this.services.addresses);
    });
  }

  private async launch(kind: RunKind, id: string, input: Record<string, unknown>, detach: boolean): Promise<void> {
    await this.ask(launch(this.services.client, kind, id, input, detach)).catch((error: unknown) => {
      // Only the answer may have been lost, and a second run would be paid for too.
      if (!(error instanceof ServiceAway)) throw error;
      throw new Refusal(`${error.trouble}; when it is back, \`proofrun status\` shows whether "${id}" began.`);
    });
  }
}
