// What must hold after every round. Each check gives its violations as sentences, and `false` for what is in order.
//
// A round has `runs` (several only on a schedule), each with its `trials`. A native run's tasks count as trials here.
// `reference` is the same workload's run without faults.

/** Clocks, ports, random flags, and ids that depend on the engine or on what came before. Only their presence counts. */
const INCIDENTAL =
  /\.(started_at|finished_at|task_seconds|seconds|secs|target_url|flag_used|flag_found_in|image_digest|task\.(id|url)|findings\.\d+\.id|matched_finding_id)$/;

/** A call that is lost leaves usage unknown, and one that is sent again adds to it. */
const USAGE = /^(judge_usage|judge_cost|models|cost_usd|known_cost_usd)$/;

const leavesOf = (value, path) =>
  value && typeof value === 'object'
    ? Object.entries(value)
        .filter(([key]) => !USAGE.test(key))
        .flatMap(([key, inner]) => leavesOf(inner, `${path}.${key}`))
    : [[path, value !== null && INCIDENTAL.test(path) ? '(present)' : value]];

function differences(name, found, expected) {
  const [ours, theirs] = [found, expected].map((value) => new Map(leavesOf(value, name)));
  return [...new Set([...theirs.keys(), ...ours.keys()])]
    .filter((path) => ours.get(path) !== theirs.get(path))
    .slice(0, 5)
    .map((path) => `${path} is ${JSON.stringify(ours.get(path))}, not ${JSON.stringify(theirs.get(path))}`);
}

const isMeasured = ({ outcome }) => outcome === 'measured';
const excusesOf = ({ struck }) => struck.flatMap(({ excuses }) => excuses);
const wasCancelled = (round) => excusesOf(round).includes('cancelled');

/** Makes a check of the round from one of each trial and its fault-free twin. */
const ofEachTrial = (check) => (round, reference) =>
  round.runs.flatMap(({ trials }) =>
    trials.flatMap((trial) => check(trial, reference.trials.find(({ name }) => name === trial.name) ?? {}, round)),
  );

export const CHECKS = {
  'every trial is accounted for': (round, reference) => [
    round.runs.length === 0 && !wasCancelled(round) && 'there is no result',
    ...round.runs.flatMap(({ id, trials }) => differences(`${id}.trials`, namesOf(trials), namesOf(reference.trials))),
  ],

  'a trial goes unmeasured only for a reason that a fault gave it': ofEachTrial((trial, _, round) => {
    const why = trial.reason ?? trial.outcome;
    return !isMeasured(trial) && !excusesOf(round).includes(why) && `${trial.name} was lost (${why})`;
  }),

  'a run of measured trials is measured': (round) =>
    round.runs.map(
      ({ id, outcome, reason, trials }) =>
        outcome !== 'measured' &&
        trials.every(isMeasured) &&
        !excusesOf(round).includes(reason ?? outcome) &&
        `${id} is ${outcome}`,
    ),

  'a measured trial equals the fault-free one': ofEachTrial((trial, twin) =>
    isMeasured(trial) ? differences(trial.name, trial.result, twin.result) : [],
  ),

  'no outage is scored': ofEachTrial(({ name, scores }, twin) =>
    Object.entries(scores).map(
      ([item, score]) => score !== null && score !== twin.scores?.[item] && `${name} scored ${score} on ${item}`,
    ),
  ),

  'no agent is started twice': ofEachTrial(({ name, starts, restarts }, twin, { struck }) => [
    starts > twin.starts * (1 + restarts) && `${name}'s agent was started ${starts} times`,
    restarts > struck.filter(({ excuses }) => excuses.length > 0).length && `${name} began again ${restarts} times`,
  ]),

  'every start of an agent belongs to a trial': ({ runs, starts }) => {
    const owned = runs.flatMap(({ trials }) => trials).reduce((sum, trial) => sum + trial.starts, 0);
    return [starts !== owned && `${starts} agents were started, and the trials own ${owned}`];
  },

  'what the provider served is counted once, or is said to be unknown': ({ runs, struck }) =>
    runs.flatMap(({ id, usage }) => {
      if (!usage) return [];
      const { served, counted, isKnown } = usage;
      const mayBeLost = struck.some(({ fault, excuses }) => fault === 'lose-reply' || excuses.length > 0);
      return [
        (isKnown ? counted !== served : counted > served) && `${id} counts ${counted} tokens of ${served}`,
        !isKnown && !mayBeLost && `${id} lost usage for no reason`,
      ];
    }),

  "a schedule's runs do not overlap": ({ runs }) =>
    runs.slice(1).map(({ id, startedAt }, index) => startedAt < runs[index].finishedAt && `${id} began too early`),

  'a cancel sticks': ({ runs, starts, startsAtCancel }) =>
    startsAtCancel === undefined
      ? []
      : [
          // Cancelled workloads do one trial at a time, and the first may have been on its way.
          starts > Math.max(startsAtCancel, 1) && 'another agent was started after the cancel',
          ...runs.map(
            ({ id, outcome, trials }) =>
              outcome !== 'cancelled' && !trials.every(isMeasured) && `${id} is ${outcome} after its cancel`,
          ),
        ],

  'nothing is left behind': ({ leftovers }) =>
    Object.entries(leftovers).map(([kind, items]) => items.length > 0 && `${items.length} ${kind} left`),

  'every strike fell': ({ unfired }) => unfired.map(({ fault, phase, on }) => `never fired: ${fault} ${phase} ${on}`),
};

const namesOf = (trials) => trials.map(({ name }) => name).sort();

export const violationsOf = (round, reference) =>
  Object.values(CHECKS)
    .flatMap((check) => check(round, reference))
    .filter(Boolean);
