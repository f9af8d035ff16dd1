// Does what a user would. It restarts only a process that the saboteur killed: one that ends by itself is a violation.
import { equal, ok } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { WORKFLOW_TYPES } from '../../../dist/method/run.js';
import { SHARED_QUEUE } from '../../../dist/method/vocabulary.js';
import { CLI } from '../../support/cli.js';
import { OUT_ROOT } from './world.js';

/** A worker that has started announces its queues in the store. */
export const WORKER_READY = /^store select pg_advisory_lock_shared/;
const LOOK_MS = 300;

const flagsOf = (input) =>
  Object.entries(input).flatMap(([key, value]) => [
    `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
    ...(value === true ? [] : [String(value)]),
  ]);

/** `host` is `foreground`, where each run is a command, or `worker`, where one `proofrun worker` serves them all. */
export function createOperator({ world, saboteur }, host) {
  const children = [];
  let worker;
  let current = {};
  let isClosed = false;

  function cli(args) {
    ok(!isClosed, 'the scenario is over');
    const log = { file: `${world.folder}/process-${children.length + 1}-${args[0]}.log` };
    const options = { cwd: world.folder, env: world.env, extendEnv: false, reject: false, stdin: 'ignore' };
    // Detached, so that Ctrl-C ends the campaign and does not cancel its runs.
    children.push(execa(process.execPath, [...CLI, ...args], { ...options, detached: true, stderr: ['pipe', log] }));
    return children.at(-1);
  }

  async function succeed(args) {
    const { failed, stdout, stderr } = await cli(args);
    ok(!failed, `proofrun ${args[0]} failed: ${stdout.slice(-300)} ${stderr.slice(-300)}`);
    return stdout;
  }

  function startWorker(args) {
    const process = (worker = { child: cli(args) });
    void process.child.then((exit) => (process.exit = exit));
  }

  async function until(condition) {
    for (;;) {
      // Temporal may be dead just now.
      if (await condition().catch(() => false)) return;
      ok(!isClosed, 'the scenario is over');
      ok(host === 'foreground' || !worker.exit, `the worker ended: ${worker.exit?.stderr.slice(-300)}`);
      await Promise.race([sleep(LOOK_MS), saboteur.settled().then(() => sleep(LOOK_MS))]);
    }
  }

  const handle = (id = current.id) => world.client.workflow.getHandle(id);
  const hasEnded = async (id) => (await handle(id).describe()).status.name !== 'RUNNING';

  function commandOf(kind, id, input) {
    if (kind === 'sweep') return ['sweep', sweepFile(input), '--sweep-id', id];
    const { id: source, ...flags } = input;
    return [kind === 'artex' ? 'run' : kind, ...(source ? [source] : []), ...flagsOf(flags), '--run-id', id];
  }

  function sweepFile(input) {
    world.write('sweep.json', input);
    return 'sweep.json';
  }

  async function inForeground({ kind, exitCode = 0 }, id, input) {
    startWorker(commandOf(kind, id, input));
    await until(async () => worker.exit);
    const { exitCode: code, signal, stderr } = worker.exit;
    const isMeasured = world.resultFiles().some((file) => file.run_id === id && file.outcome === 'measured');
    equal(code, isMeasured ? exitCode : 1, `proofrun ended with ${code ?? signal}: ${stderr.slice(-300)}`);
    return [id];
  }

  /** As the `temporal` CLI starts a run, which saves a process. */
  async function onWorker({ kind }, id, input) {
    await world.client.workflow.start(WORKFLOW_TYPES[kind], { workflowId: id, taskQueue: SHARED_QUEUE, args: [input] });
    await until(() => hasEnded(id));
    return [id];
  }

  /** It fires all through the faults, so nearly every firing has to be skipped. */
  async function onSchedule(id, input) {
    await succeed(['schedule', 'create', sweepFile(input), '--schedule-id', id, '--every', '2s']);
    const schedule = world.client.schedule.getHandle(id);
    const sweeps = async () =>
      (await schedule.describe()).info.recentActions.map(({ action }) => action.workflow.workflowId);
    const isOver = async () => (await sweeps()).length > (saboteur.hasStrikesLeft() ? 1 : 0);
    await until(isOver);
    await saboteur.settled();
    await schedule.pause();
    const ids = await sweeps();
    for (const one of ids) await until(() => hasEnded(one));
    return ids;
  }

  /** Returns once Temporal has recorded the request. */
  async function cancelLands() {
    const isRecorded = ({ events }) => events.some((event) => event.workflowExecutionCancelRequestedEventAttributes);
    while (!isRecorded(await handle().fetchHistory())) await sleep(50);
    current.startsAtCancel = world.starts.length;
  }

  return {
    get id() {
      return current.id;
    },

    /** Sees a workload through. Returns the ids of its runs. */
    async run(workload, id, settings) {
      current = { id };
      const input = { ...workload.input(world, settings), outRoot: OUT_ROOT };
      if (host === 'worker' && !worker) startWorker(['worker']);
      const start = host === 'worker' ? onWorker : inForeground;
      const ids = await (workload.scheduled ? onSchedule(id, input) : start(workload, id, input));
      return { ids, startsAtCancel: current.startsAtCancel };
    },

    async killWorker() {
      const { child } = worker;
      worker = {};
      child.kill('SIGKILL');
      equal((await child).signal, 'SIGKILL', 'the worker had already ended');
    },
    async restartWorker() {
      const ready = saboteur.nextCall(WORKER_READY);
      startWorker(host === 'worker' ? ['worker'] : ['resume', current.id]);
      await Promise.race([ready, worker.child]);
    },

    async cancel() {
      await handle().cancel();
      await cancelLands();
    },
    async interrupt() {
      ok(worker.child.kill('SIGINT'), 'the command had already ended');
      await cancelLands();
    },
    terminate: () => handle().terminate(),
    resume: () => cli(['resume', current.id]),
    reap: async () => JSON.parse(await succeed(['reap', '--json'])),

    /** After a full disk, which the command must have answered with this advice. */
    async reportAgain() {
      const { stderr } = worker.exit;
      ok(stderr.includes(`report ${current.id}`), `no advice after a full disk: ${stderr.slice(-300)}`);
      await succeed(['report', current.id]);
    },

    async close() {
      isClosed = true;
      for (const child of children) child.kill('SIGKILL');
      await Promise.all(children);
    },
  };
}
