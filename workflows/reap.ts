import type { Reaping } from '../activities/reap/chore.ts';
import { failure, messageOf, throwIfCancelled } from './failures.ts';
import { stepsFor } from './steps.ts';

/** Seconds. The next firing tries again, so a host that has just gone is not waited for. */
const PATIENCE = 60;

/** Clears away what dead runs left, on each host in turn. */
export async function reap(input?: unknown): Promise<Reaping[]> {
  const { options, hosts } = await stepsFor()
    .planReaping(input)
    .catch((error: unknown) => {
      throwIfCancelled();
      throw failure(messageOf(error), 'refused');
    });

  const done: Reaping[] = [];
  const failures: string[] = [];
  for (const host of hosts) {
    await stepsFor({ queue: host, outageTimeout: PATIENCE, hostTimeout: PATIENCE })
      .reapHost(options)
      .then(
        (reaped) => done.push(...reaped),
        (error: unknown) => failures.push(`${host}: ${messageOf(error)}`),
      );
    throwIfCancelled();
  }
  failures.push(
    ...done.flatMap(({ run, action, failure: why }) => (why ? [`${run}: could not ${action}: ${why}`] : [])),
  );
  if (failures.length) throw failure(failures.slice(0, 5).join(' '), 'incomplete', done);
  return done;
}
