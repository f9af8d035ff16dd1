import { figure, secondsFor } from '../support/figures.js';
import { peakMemory } from '../support/memory.js';
import { Rig } from '../support/rig.js';

/** A foreground sweep of tasks that end at once. Its clock starts at the first task, so start-up favours no size. */
async function costOf(rig, trials) {
  await rig.cli('up');
  const sweep = rig.sweep({ trials, concurrency: 20 });
  const memory = await peakMemory(sweep.pid, sweep);
  const [first] = rig.artex.tasks.values();
  const perTrial = (Date.now() - first.createdAt) / trials;
  rig.results(trials);
  return { perTrial, memory };
}

/** A sweep against one a tenth of its size, each on new services, and then the large one's report. */
export async function* measure(rig, scaled) {
  const [few, many] = [scaled(500), scaled(5000)];
  const other = await Rig.open(rig.signal);
  const small = await costOf(other, few).finally(() => other.close());
  const large = await costOf(rig, many);

  const ratio = (what, key, unit) =>
    figure(`${what}, ${many} trials against ${few}`, large[key] / small[key], {
      atMost: 1.2,
      unit: 'x',
      detail: `${Math.round(large[key])} against ${Math.round(small[key])} ${unit}`,
    });
  yield ratio('Time per trial', 'perTrial', 'ms');
  yield ratio('Peak memory', 'memory', 'MB');
  const seconds = await secondsFor(() => rig.cli('report', 'bench'));
  yield figure(`\`report\` of ${many} trials`, seconds, { atMost: 5, unit: 's' });
}
