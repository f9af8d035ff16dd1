import { keepsWorking } from '../support/agents.js';
import { figure, repeat, secondsFor } from '../support/figures.js';

/** From starting a new worker, as soon as the old one is gone, to its first poll of the task that was being followed. */
export async function* measure(rig, scaled) {
  const nextPoll = (since = Date.now()) => rig.until('the task is polled', () => rig.polledSince(since) > 0);
  rig.artex.agent = keepsWorking;
  await rig.run('--detach', '--run-id', 'bench');
  let worker = rig.cli('worker');
  await nextPoll();

  for (const signal of ['SIGKILL', 'SIGTERM']) {
    const seconds = await repeat(scaled(3), async () => {
      // Just after a poll, so that none is on its way to be taken for the new worker's.
      await nextPoll(Date.now() + 1000);
      process.kill(worker.pid, signal);
      await worker.catch(() => undefined);
      worker = rig.cli('worker');
      return secondsFor(nextPoll);
    });
    const what = `From a worker's restart after ${signal} to polling again, worst of ${seconds.length}`;
    yield figure(what, Math.max(...seconds), { atMost: 15, unit: 's' });
  }

  for (const task of rig.artex.tasks.values()) task.finish();
  await rig.cli('resume', 'bench');
  rig.results(1);
}
