import { type Logger, NativeConnection, Runtime, Worker, type WorkerOptions } from '@temporalio/worker';
import Docker from 'dockerode';
import type { Access } from '../activities/dependencies.ts';
import { createActivities } from '../activities/index.ts';
import { SHARED_QUEUE } from '../method/vocabulary.ts';
import type { Store } from '../store/store.ts';
import { BUNDLE } from './bundle.ts';
import type { TemporalTarget } from './services.ts';
import { hostName, secretsOf } from './settings.ts';
import { stepInterceptor } from './step-interceptor.ts';

const ANNOUNCE_MS = 5000;

export interface HostOptions {
  temporal: TemporalTarget;
  store: Store;
  access: Access;
  /** The shared queue, or a foreground command's own. */
  queue: string;
  logger: Logger;
}

export interface Host {
  /** Settles when the worker has stopped, and rejects if it broke. */
  running: Promise<unknown>;
  /** Hands the running steps back to Temporal, for the next worker. */
  stop(): Promise<void>;
}

let runtime: Runtime | undefined;

/** Starts a worker. This is the one place where activities get their dependencies. */
export async function host({ temporal, store, access, queue, logger }: HostOptions): Promise<Host> {
  // Signals are the command's to handle: Ctrl-C must cancel the run, which takes a live worker.
  runtime ??= Runtime.install({
    logger,
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: 'WARN' }, forward: {} } },
  });
  const connection = await NativeConnection.connect(temporal.connectionOptions);
  const shared = queue === SHARED_QUEUE;
  const ownQueue = shared ? hostName() : queue;

  const options = {
    connection,
    namespace: temporal.namespace,
    activities: createActivities({
      ...access,
      store,
      docker: new Docker(),
      host: hostName(),
      foregroundQueue: shared ? undefined : queue,
    }),
    interceptors: { activity: [stepInterceptor(secretsOf(access))] },
    // A step that follows a task holds its slot for hours and does almost nothing.
    maxConcurrentActivityTaskExecutions: 5000,
    maxHeartbeatThrottleInterval: '1 second',
    // How long a workflow waits for a dead worker before any other may take it.
    stickyQueueScheduleToStartTimeout: '1 second',
  } satisfies Partial<WorkerOptions>;
  const workers = [await Worker.create({ ...options, taskQueue: queue, workflowBundle: { codePath: BUNDLE } })];
  if (shared) workers.push(await Worker.create({ ...options, taskQueue: ownQueue }));

  // Repeated, because a restart of Postgres forgets it.
  const announce = () => Promise.all([queue, ownQueue].map((name) => store.locks.announce(name)));
  await announce();
  const announcing = setInterval(() => void announce().catch(() => undefined), ANNOUNCE_MS);

  const running = Promise.all(workers.map((worker) => worker.run())).finally(() => clearInterval(announcing));
  return {
    running,
    async stop() {
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
      await running;
      await connection.close();
    },
  };
}
