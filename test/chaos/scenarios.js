import { createHash } from 'node:crypto';
import { RECOVERY, STEPS } from './steps.js';

const VICTIMS = ['worker', 'temporal', 'postgres'];
const CALL_PHASES = { fail: 'before', hang: 'before', 'lose-reply': 'after' };
const DOWN_MS = [100, 500, 2000];
/** The steps whose repetition would cost money, leak something or change a result. */
const COSTLY = ['deployTarget', 'createTask', 'collectEvidence', 'teardown', 'grade', 'publish'];

/** A scenario's choices depend on the seed and its name alone, so that `--only` repeats them. */
function scenario(seed, name, build) {
  let draws = 0;
  const pick = (options) =>
    options[createHash('sha256').update(`${seed} ${name} ${draws++}`).digest().readUInt32BE() % options.length];
  const kill = (fault, phase, on, since) => ({ fault, phase, on, since, downMs: pick(DOWN_MS) });
  const { sweep = 'image', strikes = [], targetDeath } = build({ pick, kill });
  return { name, sweep, strikes, targetDeath, mode: pick(['foreground', 'worker']) };
}

/** Each victim dies before the step's side effect, and again after it. */
const kills = (name, { sweep, since, effects }) =>
  VICTIMS.map((victim) => [
    `${name}/kill-${victim}`,
    ({ pick, kill }) => {
      const on = pick(effects);
      return { sweep, strikes: [kill(victim, 'before', on, since), kill(victim, 'after', on, since)] };
    },
  ]);

const callFaults = (name, { sweep, since, ...calls }) =>
  ['artex', 'judge']
    .filter((system) => calls[system])
    .flatMap((system) =>
      Object.entries(CALL_PHASES).map(([fault, phase]) => [
        `${name}/${system}-${fault}`,
        () => ({ sweep, strikes: calls[system].map((on) => ({ fault, phase, on, since })) }),
      ]),
    );

/** The worker dies after the side effect, and something dies again as soon as its successor is at work. */
const relapses = COSTLY.map((name, index) => {
  const { sweep, since, effects } = STEPS[name];
  const second = VICTIMS[index % VICTIMS.length];
  return [
    `${name}/recovery-kill-${second}`,
    ({ pick, kill }) => ({
      sweep,
      strikes: [kill('worker', 'after', pick(effects), since), kill(second, 'before', RECOVERY)],
    }),
  ];
});

/** These cleanups give up on ARTEX after half a minute. An outage of the store that lasts longer must not end them. */
const longOutages = ['stopTask', 'purgeSubject'].map((name) => [
  `${name}/long-kill-postgres`,
  ({ pick, kill }) => ({
    sweep: STEPS[name].sweep,
    strikes: [{ ...kill('postgres', 'after', pick(STEPS[name].effects)), downMs: 40_000 }],
  }),
]);

/** A worker that has just started announces its queues in the store. */
const shakyStart = [
  'startup/kill-postgres',
  ({ kill }) => ({
    strikes: [kill('postgres', 'before', /^store select pg_advisory_lock_shared/)],
  }),
];

const targetDeaths = [
  ['pollTask/target-killed', () => ({ targetDeath: { how: 'kill', agentGivesUp: true } })],
  ['pollTask/target-removed', () => ({ targetDeath: { how: 'remove', agentGivesUp: false } })],
  [
    'pollTask/target-killed-unwatched',
    ({ kill }) => ({
      sweep: 'flag',
      targetDeath: { how: 'kill', agentGivesUp: true },
      strikes: [kill('worker', 'after', STEPS.createTask.effects[0])],
    }),
  ],
];

export const scenariosOf = (seed) =>
  [
    ...Object.entries(STEPS).flatMap(([name, step]) => [...kills(name, step), ...callFaults(name, step)]),
    ...relapses,
    shakyStart,
    ...longOutages,
    ...targetDeaths,
  ].map(([name, build]) => scenario(seed, name, build));

export const faultFree = (sweep) => ({ name: `fault-free/${sweep}`, sweep, strikes: [], mode: 'foreground' });
