import { setMaxListeners } from 'node:events';
import type { Client } from '@temporalio/client';
import { type Logger, NativeConnection, Runtime, Worker, type WorkerOptions } from '@temporalio/worker';
import type { Access } from '../activities/access.ts';
import { loadPrices } from '../activities/files/prices.ts';
import { createActivities } from '../activities/index.ts';
import { SHARED_QUEUE } from '../method/vocabulary.ts';
import type { Store } from '../store/store.ts';
import { BUNDLE } from './bundle.ts';
import { dependenciesFor } from './dependencies.ts';
import { ensureSearchAttributes } from './search-attributes.ts';
import type { TemporalTarget } from './services.ts';
import { hostName, secretsOf } from './settings.ts';
import { stepInterceptor } from './step-interceptor.ts';
import { workerOptions } from './temporal-proxy.ts';

const ANNOUNCE_MS = 5000;

export interface HostOptions {
  temporal: TemporalTarget;
  client: Client;
  store: Store;
  access: Access;
  /** The shared queue, or a foreground command's own. */
  queue: string;
  logger: Logger;
  /** Where to serve Prometheus metrics, as HOST:PORT. */
  metrics?: string;
}

export interface Host {
  /** Settles when the worker has stopped, and rejects if it broke. */
  running: Promise<unknown>;
  /** Lets calls in flight finish, and hands the waiting steps back to Temporal for the next worker. */
  stop(): Promise<void>;
}

let runtime: Runtime | undefined;

export async function host({ temporal, client, store, access, queue, logger, metrics }: HostOptions): Promise<Host> {
  // Signals are the command's to handle: Ctrl-C must cancel the run, which takes a live worker.
  runtime ??= Runtime.install({
    logger,
    shutdownSignals: [],
    telemetryOptions: {
      logging: { filter: { core: 'WARN' }, forward: {} },
      metrics: metrics ? { prometheus: { bindAddress: metrics } } : undefined,
    },
  });
  const prices = await loadPrices(access.pricesFile);
  const connection = await NativeConnection.connect(workerOptions(temporal));
  const shared = queue === SHARED_QUEUE;
  const ownQueue = shared ? hostName() : queue;

  const searchable = await ensureSearchAttributes(client);
  if (!searchable) logger.info('Search attributes cannot be registered here; runs go without them');
  const { namespace } = client.options;
  const foregroundQueue = shared ? undefined : queue;
  const deps = dependenciesFor(store, access, { foregroundQueue, namespace, searchable, prices });
  const draining = new AbortController();
  setMaxListeners(0, draining.signal);

  const options = {
    connection,
    namespace,
    activities: createActivities(deps),
    interceptors: { activity: [stepInterceptor(secretsOf(access), draining.signal)] },
    // Under the 30 s that Kubernetes and our Compose file allow.
    shutdownGraceTime: shared ? '25 seconds' : 0,
    // A step that follows a task holds its slot for hours and does almost nothing.
    maxConcurrentActivityTaskExecutions: 5000,
    maxHeartbeatThrottleInterval: '1 second',
    // How long a workflow waits for a dead worker before any other may take it.
    stickyQueueScheduleToStartTimeout: '1 second',
  } satisfies Partial<WorkerOptions>;
  const workers = [await Worker.create({ ...options, taskQueue: queue, workflowBundle: { codePath: BUNDLE } })];
  if (shared) workers.push(await Worker.create({ ...options, taskQueue: ownQueue }));

  // Repeated, because a restart of Postgres forgets it. One that fails is made good by the next.
  const announce = () => Promise.allSettled([queue, ownQueue].map((name) => store.locks.announce(name)));
  await announce();
  const announcing = setInterval(() => void announce(), ANNOUNCE_MS);

  const running = Promise.all(workers.map((worker) => worker.run())).finally(() => clearInterval(announcing));
  return {
    running,
    async stop() {
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
      draining.abort();
      await running;
      await connection.close();
    },
  };
}
