// A run's folder. A sweep's also holds a copy of each trial's, so that it can be moved or sent whole.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { trajectory } from '../../method/metering/atif.ts';
import type { Result } from '../../method/result.ts';
import type { Run } from '../../method/run.ts';
import type { SweepResult } from '../../method/sweep/result.ts';
import { FORMATS, pageOf } from '../../report/formats.ts';
import { isTrajectory, pageBeside, trajectoryDocument } from '../../report/trajectory.ts';
import { trialFolder, trialsWithPages } from '../../report/trials.ts';
import { loadResult } from '../../store/results.ts';
import type { Store } from '../../store/store.ts';
import { writeOutput, writeResultFiles } from './results.ts';

type Sweep = { id: string; folder: string };

async function writeTranscript(folder: string, log: string, content: Buffer, { run_id, demo }: Result): Promise<void> {
  const title = path.dirname(log).split('/').slice(1).join(', ');
  const document = trajectoryDocument(title, trajectory.parse(JSON.parse(content.toString())), demo);
  const parent = { text: `Run ${run_id}`, link: path.relative(path.dirname(log), FORMATS.html.file) };
  await writeOutput(path.join(folder, pageBeside(log)), await pageOf({ ...document, parent }));
}

async function writeOne(store: Store, folder: string, result: Result, sweep?: Sweep): Promise<void> {
  for (const log of await store.logs.paths(result.run_id)) {
    const content = await store.logs.read(result.run_id, log);
    await writeOutput(path.join(folder, log), content);
    if (isTrajectory(log)) await writeTranscript(folder, log, content, result);
  }
  const parent = sweep && {
    text: `Sweep ${sweep.id}`,
    link: path.relative(folder, path.join(sweep.folder, FORMATS.html.file)),
  };
  await writeResultFiles(folder, result, parent);
}

const copyIn = (sweep: Sweep, runId: string) => path.join(sweep.folder, trialFolder(runId));

const isWhole = (copy: string) =>
  [FORMATS.md, FORMATS.html, FORMATS.json].every(({ file }) => existsSync(path.join(copy, file)));

/** A trial that ended on this host has written its own copy, which only a triage mark can outdate. */
async function writeCopies(store: Store, folder: string, result: SweepResult): Promise<void> {
  const sweep = { id: result.run_id, folder };
  const trials = trialsWithPages(result);
  const marked = await store.runs.markedAmong(trials);
  for (const runId of trials) {
    if (isWhole(copyIn(sweep, runId)) && !marked.has(runId)) continue;
    await writeOne(store, copyIn(sweep, runId), await loadResult(store, runId), sweep);
  }
}

/** Writes a result's files into any folder. */
export async function writeFolder(store: Store, folder: string, result: Result): Promise<void> {
  if (result.kind === 'sweep') await writeCopies(store, folder, result);
  await writeOne(store, folder, result);
}

/** Writes them where the run was planned to have them; a trial's also into its sweeps' folders on the same host. */
export async function writeOwnFolder(store: Store, { id, plan }: Run, result: Result): Promise<void> {
  const sweeps = (await store.attempts.sweepsOf(id)).filter(({ host }) => host === plan.host);
  if (sweeps.length === 0) return writeFolder(store, plan.folder, result);
  for (const sweep of sweeps) await writeOne(store, copyIn(sweep, id), result, sweep);
  await writeOne(store, plan.folder, result, sweeps[0]);
}
