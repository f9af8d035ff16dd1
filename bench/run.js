// Measures proofrun's own overhead against its goals: node bench/run.js [names…] [--scale F]
import { Argument, InvalidArgumentError, program } from 'commander';
import { markdownTable } from 'markdown-table';
import { notMeasured } from './support/figures.js';
import { describeMachine } from './support/machine.js';
import { Rig } from './support/rig.js';

/** Files of measurements/, quickest first. Each exports `measure`, which yields its figures. */
const NAMES = [
  'startup',
  'first-task',
  'result-delay',
  'native',
  'gateway',
  'stopping',
  'restart',
  'in-flight',
  'sweep',
  'growth',
];

function positive(text) {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError('It must be above 0.');
  return Number(text);
}

program
  .name('npm run bench --')
  .description('Measures the built CLI against stand-ins. Exits 1 if a goal is missed or a measurement fails.')
  .addArgument(new Argument('[names...]', 'default: all').choices(NAMES))
  .option('--scale <factor>', 'multiplies the numbers of trials, tasks and samples', positive, 1)
  .parse();
const { scale } = program.opts();
const machine = describeMachine();
const figures = [];

function record(figure) {
  figures.push(figure);
  console.error(`${figure.what}: ${figure.shown} (goal: ${figure.goal}) ${figure.verdict}`);
  if (figure.verdict === 'missed') process.exitCode = 1;
}

// The local services are detached, and would outlive a plain exit.
const interrupt = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort(new Error('interrupted')));

for (const name of program.args.length ? program.args : NAMES) {
  if (interrupt.signal.aborted) break;
  const { measure } = await import(`./measurements/${name}.js`);
  const rig = await Rig.open(interrupt.signal);
  try {
    const scaled = (count) => Math.max(1, Math.round(count * scale));
    for await (const figure of measure(rig, scaled)) record(figure);
  } catch (error) {
    console.error(error.message);
    record(notMeasured(name, interrupt.signal.aborted ? 'interrupted' : 'it failed'));
    process.exitCode = 1;
  } finally {
    await rig.close();
  }
}

const rows = figures.map(({ what, shown, goal, verdict }) => [what, shown, goal, verdict]);
console.log(`\n${markdownTable([['Measurement', 'Figure', 'Goal', 'Verdict'], ...rows])}\n`);
console.log(machine);
if (scale !== 1) console.log(`At scale ${scale}; the goals are set for scale 1.`);
