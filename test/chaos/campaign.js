// `npm run chaos`: see docs/faults.md.
import { setMaxListeners } from 'node:events';
import { Command, InvalidArgumentError } from 'commander';
import { findCompose, NO_COMPOSE } from '../../dist/activities/environments/compose/compose.js';
import { noPrivateEngine } from '../support/engine.js';
import { prepareEngine } from '../support/images.js';
import { play, playFaultFree } from './play.js';
import { openLane } from './rig/lane.js';
import { scenariosOf } from './scenarios.js';

function positive(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

const program = new Command('npm run chaos --')
  .option('--seeds <numbers>', 'such as 1,2,3; each plays every scenario', (text) => text.split(',').map(positive), [1])
  .option('--only <pattern>', 'a regular expression for the names of the scenarios', (text) => new RegExp(text))
  .option('--lanes <number>', 'scenarios at once, each with a Temporal and a Postgres of its own', positive, 8)
  .option('--list', 'print the names and run nothing')
  .parse();
const { seeds, only, lanes: width, list } = program.opts();

const scenarios = seeds.flatMap(scenariosOf).filter(({ name }) => only?.test(name) ?? true);
if (scenarios.length === 0) program.error('No scenario has such a name; --list shows them.');
if (list) {
  console.log([...new Set(scenarios.map(({ name }) => name))].join('\n'));
  process.exit();
}
const obstacle =
  (await prepareEngine()) ||
  (!(await findCompose()) && NO_COMPOSE) ||
  (scenarios.some(({ needs }) => needs) &&
    noPrivateEngine &&
    "an engine or a disk of its own needs root and dockerd; --only '^(?!.*(engine|disk))' leaves those out.");
if (obstacle) program.error(`The campaign cannot run: ${obstacle}`);

const interruption = new AbortController();
const { signal } = interruption;
setMaxListeners(0, signal);
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interruption.abort());

const row = (seed, name, host, faults, seconds, verdict) =>
  console.log(
    `${seed}`.padEnd(6) + name.padEnd(28) + host.padEnd(10),
    `${faults}`.padStart(6),
    seconds.padStart(8),
    '',
    verdict,
  );

const began = Date.now();
const waiting = [...scenarios];
const references = {};
const played = [];

async function playOne(lane, scenario) {
  const reference = await (references[scenario.workload] ??= playFaultFree(lane, scenario.workload, signal));
  const own = scenario.needs?.storeDisk && (await openLane({ ownDisk: true }));
  return play(own || lane, scenario, reference, signal).finally(() => own && own.close());
}

async function work(lane) {
  while (waiting.length > 0 && !signal.aborted) {
    const { seed, name, host, ...scenario } = waiting.shift();
    const { rounds, struck, violations, folder, seconds } = await playOne(lane, { host, ...scenario });
    if (signal.aborted) return;
    row(seed, name, host, struck.length, seconds.toFixed(1), violations.length ? `VIOLATED, see ${folder}` : 'ok');
    for (const violation of violations) console.log(`    ${violation}`);
    played.push({ runs: rounds.length, struck, isViolated: violations.length > 0 });
    // A round that broke off may have left a service dead.
    await lane.up();
  }
}

row('Seed', 'Scenario', 'Host', 'Faults', 'Seconds', 'Result');
await Promise.all(
  scenarios.slice(0, width).map(async () => {
    let lane;
    try {
      await work((lane = await openLane()));
    } catch (error) {
      if (!signal.aborted) console.error(error.message);
      interruption.abort();
    }
    await lane?.close();
  }),
);

const faults = played.flatMap(({ struck }) => struck);
const runs = played.reduce((sum, one) => sum + one.runs, 0);
const violated = played.filter(({ isViolated }) => isViolated).length;
console.log();
for (const kind of [...new Set(faults)].sort()) {
  console.log(kind.padEnd(24), String(faults.filter((one) => one === kind).length).padStart(4));
}
console.log(
  `\n${played.length} of ${scenarios.length} scenarios, ${runs} runs, ${faults.length} faults, ` +
    `${violated} scenarios with a violation, ${Math.round((Date.now() - began) / 1000)} s.`,
);
process.exit(violated > 0 || played.length < scenarios.length ? 1 : 0);
