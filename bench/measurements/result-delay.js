import { artexInput } from '../../dist/method/security/input.js';
import { worksFor } from '../support/agents.js';
import { medianFigure } from '../support/figures.js';

const POLL_SECONDS = artexInput.shape.pollInterval.parse(undefined);

/** From a task's end in ARTEX to the time of its results.json. The ends are spread evenly between two polls. */
export async function* measure(rig, scaled) {
  const trials = scaled(20);
  rig.artex.agent = (task) => worksFor(task, POLL_SECONDS * (1 + (Number(task.id) - 0.5) / trials));
  await rig.sweep({ trials, concurrency: 4 });
  const seconds = rig
    .results(trials)
    .map(({ task, writtenAt }) => (writtenAt - rig.artex.tasks.get(task.id).completedAt) / 1000);
  yield medianFigure("From a task's end to its result on disk", seconds, 3);
}
