import type { Run } from '../../method/run.ts';
import { resultOf } from '../../store/results.ts';
import type { Store } from '../../store/store.ts';
import { writeFolder } from '../files/folders.ts';

/** A retry is about to write over the files of the attempt before it, which get a folder of their own. */
export async function writeEarlierAttempt(store: Store, { id, plan }: Run): Promise<void> {
  const last = plan.retry?.earlier.at(-1);
  const earlier = last && (await store.runs.find(last.run_id));
  if (earlier?.plan.attemptOf !== id) return;
  await writeFolder(store, earlier.plan.folder, await resultOf(store, earlier));
}
