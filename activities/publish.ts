import { headlineOf } from '../report/formats.ts';
import { causeOf, Refusal } from '../method/errors.ts';
import type { Result } from '../method/result.ts';
import type { Run } from '../method/run.ts';
import type { Ending, Summary } from '../method/vocabulary.ts';
import { shellWord } from '../method/wording.ts';
import { refreshObservation } from '../store/results.ts';
import type { Store } from '../store/store.ts';
import type { Dependencies } from './dependencies.ts';
import { writeOwnFolder } from './files/folders.ts';
import { writeRecord } from './files/results.ts';
import { writeEarlierAttempt } from './retry/files.ts';
import { count } from './step.ts';

/** The folder and the record may be on different disks, so each is tried whatever becomes of the other. */
async function writeFiles(store: Store, run: Run, result: Result): Promise<void> {
  const { id, plan } = run;
  const writeFolder = async () => {
    await writeEarlierAttempt(store, run);
    await writeOwnFolder(store, run, result);
  };
  const writes = await Promise.allSettled([writeFolder(), plan.recordFile && writeRecord(plan.recordFile, result)]);
  const errors = writes.filter((write) => write.status === 'rejected').map(({ reason }): unknown => reason);
  if (errors.length === 0) return;
  for (const error of errors) if (!(error instanceof Refusal)) throw error;
  throw new Refusal(
    `${errors.map(causeOf).join(' ')} The run has ended, and its result is stored: ` +
      `\`proofrun report ${shellWord(id)}\` prints it and writes its folder again, elsewhere with --out-root.`,
  );
}

export const publishSteps = ({ store }: Dependencies) => ({
  /** Closes the run's record and writes its files. Null if the run was cancelled before it claimed its id. */
  async publish(id: string, ending: Ending): Promise<Summary | null> {
    const run = await store.runs.finish(id, ending);
    if (!run?.ending) return null;
    const result = await refreshObservation(store, run);
    count('runs_ended', { kind: run.kind, outcome: run.ending.outcome, reason: result.reason ?? 'none' });
    await writeFiles(store, run, result);
    return { runId: id, ending: run.ending, headline: headlineOf(result), folder: run.plan.folder };
  },
});
