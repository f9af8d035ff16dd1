import { setTimeout as sleep } from 'node:timers/promises';
import { violationsOf } from './checks.js';
import { createOperator } from './rig/operator.js';
import { openWorld } from './rig/world.js';
import { createSaboteur } from './saboteur.js';
import { WORKLOADS } from './workloads/index.js';

/** Several times what the slowest scenario takes on a busy machine. */
const STUCK_MS = 900_000;

/** One run under its strikes, and all that the checks need to know of it. */
async function playRound(stage, workload, id, { strikes, settings }) {
  const { world, operator, saboteur } = stage;
  world.starts = [];
  saboteur.begin(strikes);
  const { ids, startsAtCancel } = await operator.run(workload, id, settings);
  const { struck, unfired } = await saboteur.finish();

  const records = await world.records();
  const runs = ids.filter((one) => records.some((record) => record.id === one));
  return {
    ...{ struck, unfired, startsAtCancel },
    runs: runs.map((one) => workload.read(world, one, records)),
    starts: world.starts.length,
    leftovers: { ...(await world.leftovers(records)), ...(await workload.leftovers(world, records)) },
  };
}

/**
 * Plays a scenario's rounds one after another in one world, up to the first violation. The world's folder then stays,
 * with the logs and every call that was seen. Without a `reference`, each round is its own.
 */
export async function play(lane, scenario, reference, interrupted) {
  const began = Date.now();
  const workload = WORKLOADS[scenario.workload];
  const stage = { lane };
  const saboteur = (stage.saboteur = createSaboteur(stage));
  const world = (stage.world = await openWorld(lane, saboteur, scenario.needs));
  const operator = (stage.operator = createOperator(stage, scenario.host));

  const violations = [];
  const rounds = [];
  async function playAll() {
    await workload.prepare(stage);
    for (const [index, plan] of scenario.rounds.entries()) {
      const id = `round${index + 1}`;
      const round = await playRound(stage, workload, id, plan);
      rounds.push(round);
      violations.push(...violationsOf(round, reference ?? round.runs[0]).map((text) => `${id}: ${text}`));
      if (violations.length > 0) return;
    }
  }

  const record = (error) => violations.push(`round${rounds.length + 1}: ${error.message}`);
  const stuck = sleep(STUCK_MS, undefined, { ref: false, signal: interrupted }).then(() => {
    throw new Error('the run did not end');
  });
  await Promise.race([playAll(), stuck]).catch(record);
  await operator.close();
  await world.close({ keepFolder: violations.length > 0 && !interrupted?.aborted }).catch(record);
  const struck = rounds.flatMap((round) => round.struck.map(({ fault }) => fault));
  return { rounds, struck, violations, folder: world.folder, seconds: (Date.now() - began) / 1000 };
}

/** The run that every round of this workload is compared with. */
export async function playFaultFree(lane, workload, interrupted) {
  const scenario = { workload, host: 'worker', rounds: [{ strikes: [] }] };
  const { rounds, violations, folder } = await play(lane, scenario, undefined, interrupted);
  const run = rounds[0]?.runs[0];
  const hasScored = run?.trials.some(({ scores }) => Object.values(scores).some(Boolean));
  if (violations.length === 0 && hasScored) return run;
  throw new Error(
    `The workload ${workload} fails without any fault (${violations.join('; ') || 'no score'}): see ${folder}.`,
  );
}
