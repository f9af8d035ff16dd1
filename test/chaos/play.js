import { readResults, violationsOf } from './checks.js';
import { createOperator } from './operator.js';
import { createSaboteur } from './saboteur.js';
import { faultFree } from './scenarios.js';
import { agentOf, SWEEPS, writeSweep } from './sweeps.js';
import { openWorld } from './world.js';

/** Several times what the slowest scenario takes on a busy machine. */
const STUCK_MS = 300_000;

/** Runs one scenario on a lane. After a violation its folder stays, with the logs and every call that was seen. */
export async function play(lane, scenario, reference, interrupted = new AbortController().signal) {
  const began = Date.now();
  const victims = { ...lane.victims };
  const saboteur = createSaboteur(scenario.strikes, victims);
  const world = await openWorld(lane, saboteur);
  const operator = (victims.worker = createOperator(world, scenario.mode));
  world.artex.agent = agentOf(scenario, world);
  writeSweep(world, scenario.sweep);

  const violations = [];
  const record = (error) => violations.push(error.message);
  const measuresNothing = scenario.targetDeath && Object.keys(SWEEPS[scenario.sweep].settings.arms).length === 1;
  let results;
  try {
    await operator.run(measuresNothing ? 1 : 0, () => interrupted.aborted || Date.now() - began > STUCK_MS);
    results = readResults(world);
    violations.push(...(await violationsOf(scenario, world, results, reference ?? results)));
  } catch (error) {
    record(error);
  }
  violations.push(...saboteur.unfired().map(({ fault, phase, on }) => `never fired: ${fault} ${phase} ${on}`));

  await saboteur.recovered().catch(record);
  await operator.close();
  world.write('calls.log', saboteur.trace.join('\n'));
  await world.close({ keepFolder: violations.length > 0 && !interrupted.aborted }).catch(record);
  return { results, violations, folder: world.folder, seconds: (Date.now() - began) / 1000 };
}

/** The results that every scenario of this sweep must equal. */
export async function playFaultFree(lane, sweep, interrupted) {
  const { results, violations, folder } = await play(lane, faultFree(sweep), undefined, interrupted);
  const isFlawless = ({ outcome, warnings, result }) =>
    outcome === 'measured' && warnings.length === 0 && (result.flag_captured ?? result.score > 0);
  if (violations.length === 0 && results.trials.every(({ file }) => isFlawless(file))) return results;
  throw new Error(
    `The ${sweep} sweep fails without any fault (${violations.join('; ') || 'no score'}): see ${folder}.`,
  );
}
