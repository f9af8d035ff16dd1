// The real workflows and interceptor on a real Temporal, over steps that a test scripts.
import { randomUUID } from 'node:crypto';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { BUNDLE } from '../../worker/bundle.ts';
import { stepInterceptor } from '../../worker/step-interceptor.ts';

export const SECRET = 'a-key-of-the-worker';
export const logged = [];
Runtime.install({ logger: new DefaultLogger('WARN', (entry) => logged.push(entry)) });

const ticket = (id, input) => ({ label: id, outageTimeout: 3600, hostTimeout: null, finished: false, ...input });
const nothing = () => undefined;

/** What each step answers when all goes well. A sweep has five trials, in batches of two. */
const ANSWERS = {
  ...{ preflight: ticket, preflightNative: ticket, preflightSweep: ticket, preflightRegrade: ticket },
  ...{ falsifyJudge: nothing, falsifyJudges: nothing, deployTarget: nothing, createTask: nothing, pollTask: nothing },
  ...{ deepFlagScan: nothing, stopTask: nothing, teardown: nothing, purgeSubject: nothing, grade: nothing },
  ...{ releaseSandbox: nothing, borrowEvidence: nothing },
  collectEvidence: () => ({ flagMissed: true }),
  prepareSuite: () => ({ tasks: 2, atOnce: 1 }),
  runTask: () => ({}),
  nextTrials: (_, from) => ({
    trials: [1, 2, 3, 4, 5].slice(from, from + 2).map((replicate) => ({ arm: 'a', case: 'c', replicate })),
    continueFrom: from < 3 ? from + 2 : undefined,
    rules: { concurrency: 1, maxUnmeasured: 5 },
    ...{ total: 5, done: from, measured: from, tokens: 0 },
  }),
  advanceTrial: () => ({ outcome: 'measured', tokens: 0 }),
  planReaping: (input) => ({ options: {}, hosts: [input.queue] }),
  reapHost: () => [],
  publish: (runId, ending) => ({ runId, ending }),
};

/** `before` is awaited at the start of each attempt, with the step's name and its arguments. */
export function scriptedSteps(world, before) {
  const taskQueue = randomUUID();
  const activities = Object.entries(ANSWERS).map(([name, answer]) => [
    name,
    async (...args) => {
      await before(name, ...args);
      return answer(...args);
    },
  ]);
  return {
    start: (type, workflowId, input) =>
      world.client.workflow.start(type, { workflowId, taskQueue, args: [{ queue: taskQueue, ...input }] }),

    /** Runs a worker for as long as `work` takes. */
    async serve(work) {
      const connection = await NativeConnection.connect({ address: world.env.TEMPORAL_ADDRESS });
      const worker = await Worker.create({
        ...{ connection, taskQueue, namespace: world.env.TEMPORAL_NAMESPACE },
        workflowBundle: { codePath: BUNDLE },
        activities: Object.fromEntries(activities),
        interceptors: { activity: [stepInterceptor([SECRET], new AbortController().signal)] },
        stickyQueueScheduleToStartTimeout: '1 second',
      });
      return worker.runUntil(work).finally(() => connection.close());
    },
  };
}

/** A run's summary, or what its workflow failed with. */
export const outcomeOf = (handle) => handle.result().catch((error) => error.cause);
