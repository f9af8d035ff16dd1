// Everything that can be done to a run. A `strike` throws unless it took effect, so only real faults are counted.
//
//   strike(stage, call)  does the damage, while the call is held
//   answer(call)         what then becomes of the call; by default it goes on
//   mend(stage)          what an operator would do after the downtime or, if the fault `lasts`, after the run
//   excuses              the reasons for which a trial may then go unmeasured; by default there is none
import { ok } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { runningGateway } from '../../dist/infra/gateway.js';
import { isAlive } from '../../dist/infra/processes.js';
import { isAgents } from './workloads/calls.js';

const FULL_MS = 15_000;

const kill = (service) => ({
  strike: ({ lane }) => lane.kill(service),
  mend: ({ lane }) => lane.up(),
});

const ABANDONED = ['abandoned'];

export const FAULTS = {
  'kill-worker': {
    endsWorker: true,
    strike: ({ operator }) => operator.killWorker(),
    // The agent outlives its worker.
    answer: ({ system }) => (isAgents(system) ? 'pass' : 'cut'),
    mend: ({ operator }) => operator.restartWorker(),
  },
  'kill-temporal': kill('temporal'),
  'kill-postgres': { ...kill('postgres'), answer: ({ system }) => (system === 'store' ? 'cut' : 'pass') },
  /** The worker brings it back. */
  'kill-gateway': {
    async strike({ world }) {
      const gateway = runningGateway(world.env);
      process.kill(gateway.pid, 'SIGKILL');
      while (isAlive(gateway)) await sleep(10);
    },
    excuses: ['gateway_lost'],
  },

  fail: { answer: () => 'fail' },
  hang: { answer: () => 'hang' },
  'lose-reply': { answer: () => 'cut' },
  /** The system answers 503 for longer than the run waits. What it could not clean up is left to `reap`. */
  outage: {
    lasts: true,
    answer: () => 'fail',
    mend: ({ operator }) => operator.reap(),
    excuses: ['judge_failed', 'evidence_unreadable', 'agent_unavailable'],
  },

  'kill-container': { strike: ({ world }) => world.endContainer('kill'), excuses: ['target_died'] },
  'remove-container': { strike: ({ world }) => world.endContainer('remove'), excuses: ['target_died'] },
  'restart-engine': {
    strike: ({ world }) => world.engine.shutDown(),
    mend: ({ world }) => world.engine.startAgain(),
    excuses: ['target_died', 'target_failed'],
  },

  /** The disk of Postgres and Temporal. It is freed once Postgres has refused a write, unless Temporal stalls first. */
  'fill-store': {
    async strike({ lane, saboteur }) {
      lane.disk.refusal = saboteur.nextCall(/^postgres .*No space left/);
      await lane.disk.fill();
    },
    async mend({ lane }) {
      await Promise.race([lane.disk.refusal, sleep(FULL_MS)]);
      lane.disk.free();
      await lane.up();
    },
  },
  /** The disk of the result files, until the run is over. */
  'fill-results': {
    lasts: true,
    strike: ({ world }) => world.resultsDisk.fill(),
    async mend({ world, operator }) {
      ok(!world.resultFiles().some(({ run_id }) => run_id === operator.id), 'the full disk stopped no write');
      world.resultsDisk.free();
      await operator.reportAgain();
    },
  },

  cancel: { strike: ({ operator }) => operator.cancel(), excuses: ['cancelled'] },
  'ctrl-c': { strike: ({ operator }) => operator.interrupt(), excuses: ['cancelled'] },

  /** Beside a live run, it must find nothing to do. */
  reap: {
    async strike({ operator }) {
      const chores = await operator.reap();
      ok(chores.length === 0, `reap touched a live run: ${JSON.stringify(chores)}`);
    },
  },
  'terminate-reap': {
    strike: ({ operator }) => operator.terminate(),
    mend: ({ operator }) => operator.reap(),
    excuses: ABANDONED,
  },
  /** Either may win. */
  'terminate-reap-resume': {
    strike: ({ operator }) => operator.terminate(),
    mend: ({ operator }) => Promise.all([operator.reap(), operator.resume()]),
    excuses: ABANDONED,
  },
};
