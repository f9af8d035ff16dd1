// The campaign's plan. A scenario is one world in which a workload is run once for each of its `rounds`.
import { WORKER_READY } from './rig/operator.js';
import { aimAt, chooser, stepsOf } from './strikes.js';
import { RECOVERY, systemOf } from './workloads/calls.js';
import { WORKLOADS } from './workloads/index.js';

const KILLS = ['kill-worker', 'kill-temporal', 'kill-postgres'];
/** A kill costs ten seconds of waiting, so a workload's steps are shared among scenarios that wait side by side. */
const STEPS_IN_A_WALK = 4;
/** A model that hangs uses up the agent's time, and an engine or a store that refuses is not merely away. */
const CALL_FAULTS = {
  fail: { phase: 'before', systems: ['artex', 'judge', 'model', 'provider'] },
  hang: { phase: 'before', systems: ['artex', 'judge'] },
  'lose-reply': { phase: 'after', systems: ['artex', 'judge', 'model', 'provider', 'engine', 'store'] },
};

const round = (...strikes) => ({ strikes });
const eachAlone = (strikes) => strikes.map((strike) => round(strike));

/** Something dies before and after a call of each step. Three seeds in a row bring each victim to each place. */
function kills(workload) {
  const steps = stepsOf(workload);
  const walks = Math.ceil(steps.length / STEPS_IN_A_WALK);
  return Array.from({ length: walks }, (_, walk) => [
    `${workload}/kills-${walk + 1}`,
    ({ at, pick, seed }) => {
      const strikesOn = (step, index) => {
        const { calls } = WORKLOADS[workload].steps[step];
        const [first, second] = [0, 1].map((turn) => KILLS[(seed + index + turn) % KILLS.length]);
        const before = pick([...calls.keys()]);
        // What follows an agent's word is the call that stores its outcome.
        const after = systemOf(calls[before]) === 'agent' ? before + 1 : before;
        return [at(step, first, { call: before, phase: 'before' }), at(step, second, { call: after, phase: 'after' })];
      };
      const strikes = steps.flatMap((step, index) => (index % walks === walk ? strikesOn(step, index) : []));
      return {
        host: WORKLOADS[workload].scheduled ? 'worker' : pick(['foreground', 'worker']),
        rounds: [round(...strikes)],
      };
    },
  ]);
}

/** In one round each call fails, in the next it hangs, and in the last it loses its reply. */
const badCalls = (workload) => [
  `${workload}/calls`,
  ({ at, pick }) => {
    const strikesOn = (step, fault, { phase, systems }) => {
      const { calls, impatient } = WORKLOADS[workload].steps[step];
      const strikes = calls.flatMap((on, call) =>
        systems.includes(systemOf(on)) ? at(step, fault, { call, phase }) : [],
      );
      return impatient && strikes.length > 1 ? [pick(strikes)] : strikes;
    };
    const roundOf = ([fault, how]) => round(...stepsOf(workload).flatMap((step) => strikesOn(step, fault, how)));
    return {
      rounds: Object.entries(CALL_FAULTS)
        .map(roundOf)
        .filter(({ strikes }) => strikes.length > 0),
    };
  },
];

const cancels = (workload) => [
  `${workload}/cancels`,
  ({ at }) => ({ rounds: eachAlone(stepsOf(workload).map((step) => at(step, 'cancel'))) }),
];

const interruptions = (workload) => [
  `${workload}/ctrl-c`,
  ({ at, pick }) => {
    const somewhere = (...args) => at(pick(stepsOf(workload)), ...args);
    return {
      host: 'foreground',
      rounds: eachAlone([somewhere('ctrl-c'), somewhere('kill-worker', { meanwhile: 'cancel' })]),
    };
  },
];

/** `reap` beside a run that is at work, beside one whose worker is dead, and after one that was terminated. */
const reaping = (workload, steps) => [
  `${workload}/reap`,
  ({ at, pick }) => ({
    rounds: [
      round(...steps.map((step) => at(step, 'reap'))),
      round(at(pick(steps), 'kill-worker', { meanwhile: 'reap' })),
      round(at(pick(steps), 'terminate-reap')),
      round(at(pick(steps), 'terminate-reap-resume')),
    ],
  }),
];

/** Once the evidence is stored, nothing that befalls the target may cost the trial. */
const HARMLESS = { excuses: [] };
const SOON = { outageTimeout: 3 };

const SPECIAL = {
  /** The worker dies after a side effect, and something dies again as soon as its successor is at work. */
  'run/relapses': ({ at, pick }) => {
    const relapse = () => ({ fault: pick(KILLS), phase: 'before', on: RECOVERY });
    const other = pick(['deployTarget', 'collectEvidence', 'teardown']);
    const steps = stepsOf('run').filter((step) => step === 'createTask' || step === other);
    const shakyStart = { fault: 'kill-postgres', phase: 'before', on: WORKER_READY };
    const strikes = steps.flatMap((step) => [at(step, 'kill-worker', { call: -1, phase: 'after' }), relapse()]);
    return { rounds: [round(shakyStart, ...strikes)] };
  },
  /** This cleanup gives up on ARTEX after half a minute. A longer outage of the store must not end it. */
  'run/long-kill': ({ at }) => ({
    rounds: [round(at('stopTask', 'kill-postgres', { phase: 'after', downMs: 40_000 }))],
  }),

  'run/outages': ({ at }) => ({
    rounds: [
      round(at('agent', 'kill-container')),
      round(at('agent', 'remove-container')),
      round(at('agent', 'kill-worker', { meanwhile: 'kill-container' })),
      { settings: SOON, strikes: [at('collectEvidence', 'outage', { call: 0, phase: 'before' })] },
      { settings: SOON, strikes: [at('grade', 'outage', { call: 0, phase: 'before' })] },
    ],
  }),
  'native-serial/outages': ({ at }) => ({
    rounds: eachAlone([
      at('runTask.agent', 'kill-container', { call: 0 }),
      at('runTask.check', 'remove-container', { call: 0 }),
    ]),
  }),
  'native-container/outages': ({ at }) => ({
    rounds: [{ settings: SOON, strikes: [at('runTask.turn', 'outage', { call: 0, phase: 'before' })] }],
  }),

  'gateway/outages': ({ at }) => ({
    rounds: [
      ...eachAlone(['relay', 'call', 'ledger'].map((part) => at(`runTask.${part}`, 'kill-gateway'))),
      round(at('runTask.call', 'kill-worker', { meanwhile: 'kill-gateway' })),
      round(at('runTask.call', 'kill-container', { phase: 'after' })),
      round(at('runTask.call', 'outage', { phase: 'before' })),
    ],
  }),

  'run/engine': ({ at }) => ({
    needs: { engine: true },
    rounds: eachAlone([
      at('deployTarget', 'restart-engine'),
      at('agent', 'restart-engine'),
      at('teardown', 'restart-engine', HARMLESS),
    ]),
  }),
  'native-serial/engine': ({ at }) => ({
    needs: { engine: true },
    rounds: eachAlone(['start', 'agent', 'check'].map((part) => at(`runTask.${part}`, 'restart-engine'))),
  }),
  'native-container/engine': ({ at }) => ({
    needs: { engine: true },
    rounds: [round(at('runTask.agent', 'restart-engine', { call: 0 }))],
  }),

  /** Each of these writes is the first to its table, so Postgres has to find room for it. */
  'sweep/full-disk': ({ at }) => {
    const fill = (step, call) => at(step, 'fill-store', { call, phase: 'before' });
    const strikes = [fill('preflightSweep', -1), fill('advanceTrial.open', 0), fill('collectEvidence', 2)];
    return { needs: { storeDisk: true }, rounds: [round(...strikes)] };
  },
  'run/full-disk': ({ at }) => ({
    ...{ needs: { resultsDisk: true }, host: 'foreground' },
    rounds: [round(at('pollTask', 'fill-results'))],
  }),
  'native/full-disk': ({ at }) => ({
    ...{ needs: { resultsDisk: true }, host: 'foreground' },
    rounds: [round(at('runTask.agent', 'fill-results'))],
  }),
};

/** Roughly the longest first, so that the lanes end together. */
const PLAN = [
  ...['sweep', 'flag', 'native', 'native-container', 'gateway', 'regrade'].map(badCalls),
  ...['batches', 'native-serial', 'gateway', 'regrade'].map(cancels),
  ...['sweep', 'flag', 'native', 'native-container', 'gateway', 'regrade', 'schedule'].flatMap(kills),
  reaping('run', ['deployTarget', 'createTask', 'teardown']),
  reaping('native-serial', ['runTask.start', 'runTask.agent']),
  reaping('gateway', ['runTask.relay', 'runTask.call']),
  ...Object.entries(SPECIAL),
  ...['batches', 'native-container'].map(interruptions),
];

/** `name` begins with the workload's. `build` gives the `rounds`, and perhaps a `host` and `needs`. */
export function scenarioOf(seed, name, build) {
  const [workload] = name.split('/');
  const pick = chooser(seed, name);
  return { seed, name, workload, host: 'worker', ...build({ seed, pick, at: aimAt(workload, pick) }) };
}

export const scenariosOf = (seed) => PLAN.map(([name, build]) => scenarioOf(seed, name, build));
