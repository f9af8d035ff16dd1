import { worksFor } from '../support/agents.js';
import { figure, secondsFor } from '../support/figures.js';

const TASK_SECONDS = 20;
const CONCURRENCY = 20;

/** The whole `sweep` command, with the services up, against the time that its tasks alone would take. */
export async function* measure(rig, scaled) {
  const trials = scaled(200);
  const ideal = Math.ceil(trials / CONCURRENCY) * TASK_SECONDS;
  rig.artex.agent = (task) => worksFor(task, TASK_SECONDS);
  await rig.cli('up');
  const seconds = await secondsFor(() => rig.sweep({ trials, concurrency: CONCURRENCY }));
  rig.results(trials);
  yield figure(`${trials} trials of ${TASK_SECONDS} s at concurrency ${CONCURRENCY}`, seconds / ideal, {
    atMost: 1.15,
    unit: 'x the ideal',
    detail: `${seconds.toFixed(1)} s against ${ideal} s`,
  });
}
