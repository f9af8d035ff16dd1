import { medianFigure, repeat } from '../support/figures.js';

/** From starting `run`, with the services up, until ARTEX has its task. The judge's battery is on the way. */
export async function* measure(rig, scaled) {
  await rig.run();
  const seconds = await repeat(scaled(5), async () => {
    const start = Date.now();
    await rig.run();
    return ([...rig.artex.tasks.values()].at(-1).createdAt - start) / 1000;
  });
  rig.results(seconds.length + 1);
  yield medianFigure('A warm `run` creates its task', seconds, 3);
}
