import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

/** The most megabytes that a process has resident, sampled each second until `work` ends. */
export async function peakMemory(pid, work) {
  let ended = false;
  let peak = 0;
  async function sample() {
    for (; !ended; await sleep(1000)) {
      const { stdout } = await execa('ps', ['-o', 'rss=', '-p', String(pid)], { reject: false });
      peak = Math.max(peak, (Number(stdout) || 0) / 1024);
    }
  }
  void sample();
  await work.finally(() => (ended = true));
  if (peak === 0) throw new Error('`ps` did not report the memory of the process; is it installed?');
  return peak;
}
