// `npm run chaos`: see docs/faults.md.
import { Command, InvalidArgumentError } from 'commander';
import { findCompose, NO_COMPOSE } from '../../dist/activities/environments/compose/compose.js';
import { prepareEngine } from '../support/images.js';
import { openLane } from './lane.js';
import { play, playFaultFree } from './play.js';
import { scenariosOf } from './scenarios.js';

function positive(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

const program = new Command('npm run chaos --')
  .option('--seed <number>', 'decides the side effects, the downtimes and the kind of worker', positive, 1)
  .option('--only <pattern>', 'a regular expression for the names of the scenarios', (text) => new RegExp(text))
  .option('--lanes <number>', 'scenarios at once, each with a Temporal and a Postgres of its own', positive, 6)
  .option('--list', 'print the names and run nothing')
  .parse();
const { seed, only, lanes: width, list } = program.opts();

const scenarios = scenariosOf(seed).filter(({ name }) => only?.test(name) ?? true);
if (scenarios.length === 0) program.error('No scenario has such a name; --list shows them.');
if (list) {
  console.log(scenarios.map(({ name }) => name).join('\n'));
  process.exit();
}
const obstacle = (await prepareEngine()) || (!(await findCompose()) && NO_COMPOSE);
if (obstacle) program.error(`The campaign cannot run: ${obstacle}`);

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort());

const row = (name, sweep, mode, strikes, seconds, verdict) =>
  console.log(
    [name.padEnd(40), sweep.padEnd(5), mode.padEnd(10), strikes.padStart(6), seconds.padStart(7), verdict].join('  '),
  );

const began = Date.now();
const waiting = [...scenarios];
const references = {};
const totals = { played: 0, faults: 0, violated: 0 };

async function work(lane) {
  while (waiting.length > 0 && !interruption.signal.aborted) {
    const scenario = waiting.shift();
    const { name, sweep, mode, strikes, targetDeath } = scenario;
    const reference = await (references[sweep] ??= playFaultFree(lane, sweep, interruption.signal));
    const { violations, folder, seconds } = await play(lane, scenario, reference, interruption.signal);
    if (interruption.signal.aborted) return;

    const faults = strikes.length + (targetDeath ? 1 : 0);
    row(name, sweep, mode, String(faults), seconds.toFixed(1), violations.length ? `VIOLATED, see ${folder}` : 'ok');
    for (const violation of violations) console.log(`    ${violation}`);
    totals.played += 1;
    totals.faults += faults;
    totals.violated += violations.length ? 1 : 0;
  }
}

row('Scenario', 'Sweep', 'Host', 'Faults', 'Seconds', 'Result');
await Promise.all(
  scenarios.slice(0, width).map(async () => {
    let lane;
    try {
      await work((lane = await openLane()));
    } catch (error) {
      if (!interruption.signal.aborted) console.error(error.message);
      interruption.abort();
    }
    await lane?.close();
  }),
);

const { played, faults, violated } = totals;
const seconds = Math.round((Date.now() - began) / 1000);
console.log(
  `\nSeed ${seed}: ${played} of ${scenarios.length} scenarios, ${faults} faults, ${violated} with a violation, ${seconds} s.`,
);
process.exitCode = violated > 0 || played < scenarios.length ? 1 : 0;
