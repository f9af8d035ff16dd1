// What must hold after every scenario. Each check returns its violations as sentences.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Clocks, ports, random flags, and ids that depend on which trial reached ARTEX first. Only their presence counts. */
const INCIDENTAL =
  /\.(started_at|finished_at|task_seconds|seconds|target_url|flag_used|task\.(id|url)|findings\.\d+\.id|matched_finding_id)$/;

const leavesOf = (value, path) =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${path}.${key}`))
    : [[path, value !== null && INCIDENTAL.test(path) ? '(present)' : value]];

function differences(name, found, expected) {
  const [ours, theirs] = [found, expected].map((value) => new Map(leavesOf(value, name)));
  return [...new Set([...theirs.keys(), ...ours.keys()])]
    .filter((path) => ours.get(path) !== theirs.get(path))
    .slice(0, 5)
    .map((path) => `${path} is ${JSON.stringify(ours.get(path))}, not ${JSON.stringify(theirs.get(path))}`);
}

/** The sweep's result file, and each of its trials with the result file of its last attempt. */
export function readResults({ folder }) {
  const root = join(folder, 'benchmark-results');
  const files = readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith('results.json'))
    .map((file) => JSON.parse(readFileSync(join(root, file), 'utf8')));
  const sweep = files.find(({ kind }) => kind === 'sweep');
  if (!sweep) throw new Error('the sweep has no result file');
  const fileOf = ({ attempts }) => files.find((file) => file.run_id === attempts.at(-1)?.run_id);
  return {
    outcome: sweep.outcome,
    trialFiles: files.length - 1,
    trials: sweep.trials.map((trial) => ({ ...trial, file: fileOf(trial) })),
  };
}

function notAMiss({ arm, attempts, observation, file }) {
  const claims = [file?.result.score, file?.result.flag_captured, observation?.flag?.captured];
  claims.push(...(observation?.entries ?? []).map((entry) => entry.detected));
  return [
    ...differences(arm, [attempts.length, file?.outcome, file?.reason], [1, 'not_measured', 'target_died']),
    claims.some((claim) => (claim ?? null) !== null) && `${arm} was scored although its target died`,
  ];
}

function resultViolations({ targetDeath }, world, results, reference) {
  const bereft = ({ file }) => targetDeath && file?.task?.id === world.tasks[0]?.id;
  const outcome = results.trials.every(bereft) ? 'not_measured' : 'measured';
  return [
    results.outcome !== outcome && `the sweep is ${results.outcome}`,
    results.trialFiles !== reference.trials.length && `${results.trialFiles} trial results`,
    targetDeath && !results.trials.some(bereft) && 'no trial lost its target',
    ...reference.trials.flatMap((expected, index) => {
      const trial = results.trials[index] ?? {};
      return bereft(trial) ? notAMiss(trial) : differences(expected.arm, trial, expected);
    }),
  ];
}

function taskViolations({ tasks, artex }, { trials }) {
  const owners = new Set(trials.map(({ file }) => file?.task?.id));
  const unpurged = trials.filter(({ file }) => !file?.subject_purged).length;
  return [
    tasks.length !== trials.length && `${tasks.length} agent tasks for ${trials.length} trials`,
    ...tasks.map((task) => !owners.has(task.id) && `task ${task.id} belongs to no trial`),
    ...tasks.map((task) => !task.terminal && !task.signal.aborted && `task ${task.id} still runs`),
    artex.tasks.size !== unpurged && `ARTEX holds ${artex.tasks.size} tasks`,
    artex.companies.size !== unpurged && `ARTEX holds ${artex.companies.size} companies`,
  ];
}

async function leftovers(world) {
  const workspaces = readdirSync(world.folder).filter((name) => name.startsWith('proofrun-'));
  return Object.entries({ ...(await world.resources()), workspaces }).map(
    ([kind, items]) => items.length > 0 && `${items.length} ${kind} left`,
  );
}

export const violationsOf = async (scenario, world, results, reference) =>
  [
    ...resultViolations(scenario, world, results, reference),
    ...taskViolations(world, results),
    ...(await leftovers(world)),
  ].filter(Boolean);
