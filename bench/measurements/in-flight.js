import { setTimeout as sleep } from 'node:timers/promises';
import { keepsWorking } from '../support/agents.js';
import { figure } from '../support/figures.js';
import { peakMemory } from '../support/memory.js';

/** Longer than a step's heartbeat timeout. */
const HOLD_MS = 15_000;

/** One worker's peak memory while it starts every trial, follows them all at once, and sees them all end together. */
export async function* measure(rig, scaled) {
  const trials = scaled(500);
  rig.artex.agent = keepsWorking;
  await rig.sweep({ trials, concurrency: trials }, '--detach');
  const allPolled = (since) => rig.until(`${trials} tasks are polled`, () => rig.polledSince(since) === trials);

  async function fly() {
    await allPolled(0);
    await sleep(HOLD_MS, undefined, { signal: rig.signal });
    await allPolled(Date.now());
    for (const task of rig.artex.tasks.values()) task.finish();
    await rig.cli('resume', 'bench');
  }
  const peak = await peakMemory(rig.cli('worker').pid, fly());
  rig.results(trials);
  yield figure(`Peak memory of a worker with ${trials} trials in flight`, peak, { atMost: 1000, unit: 'MB' });
}
