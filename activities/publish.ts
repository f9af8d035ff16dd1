import { headlineOf } from '../report/formats.ts';
import { observe } from '../method/benchmarks.ts';
import type { Ending, Summary } from '../method/vocabulary.ts';
import { resultOf } from '../store/results.ts';
import type { Dependencies } from './dependencies.ts';
import { writeLogs } from './files/logs.ts';
import { writeRecord, writeResultFiles } from './files/results.ts';
import { writeEarlierAttempt } from './retry/files.ts';
import { count } from './step.ts';

export const publishSteps = ({ store }: Dependencies) => ({
  /** Closes the run's record and writes its files. Null if the run was cancelled before it claimed its id. */
  async publish(id: string, ending: Ending): Promise<Summary | null> {
    const run = await store.runs.finish(id, ending);
    if (!run?.ending) return null;
    const result = await resultOf(store, run);
    if (result.kind !== 'sweep') await store.runs.keepObservation(id, observe(result));
    if (run.plan.recordFile) await writeRecord(run.plan.recordFile, result);
    await writeEarlierAttempt(store, run);
    await writeLogs(store, id, run.plan.folder);
    await writeResultFiles(run.plan.folder, result);
    count('runs_ended', { kind: run.kind, outcome: run.ending.outcome, reason: result.reason ?? 'none' });
    return { runId: id, ending: run.ending, headline: headlineOf(result), folder: run.plan.folder };
  },
});
