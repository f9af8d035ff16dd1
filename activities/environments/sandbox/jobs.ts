// A job is done once for each try, whoever dies meanwhile. Its state is in the store and with the keeper.
import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { SandboxWrecked } from '../../../method/errors.ts';
import { excused } from '../../../method/fault.ts';
import { round } from '../../../method/stats/numbers.ts';
import type { Checkpoints } from '../../../store/checkpoints.ts';
import { secondsSince } from '../../step.ts';
import { textOf } from './chores.ts';
import type { Keeper } from './keeper/client.ts';
import type { Action, Order, Outcome, Place, Started } from './keeper/order.ts';

/** The exit code of a job that was not heard to end. */
export const UNHEARD = -1;
const OUTPUT_BYTES = 16_000;

export interface JobResult {
  /** Null when the job ran out of time. It and its children are then dead. */
  code: number | null;
  secs: number;
  /** The end of what it printed. */
  output: string;
  /** It ended in time, but no one saw when: `secs` is the most that it can have taken. */
  unobserved?: boolean;
}

export type JobMemory = Record<`result ${string}`, JobResult> &
  Record<`folder ${string}`, string> &
  Record<`started ${string}`, Started>;

export interface JobContext {
  keeper: Keeper;
  place: Place;
  runKey: string;
  secrets: string[];
  memory: Checkpoints<JobMemory>;
  keepLog: (name: string, log: Buffer) => Promise<void>;
  /** Throws if the container was lost. Otherwise says how it is wrecked, if it is. */
  examine: () => Promise<string | undefined>;
}

const folderPrefix = (runKey: string) => `proofrun-job-${runKey}-`;
const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });

/** Removes what the keepers hold on disk for a run. */
export async function removeJobFolders(runKey: string): Promise<void> {
  const names = (await readdir(tmpdir())).filter((name) => name.startsWith(folderPrefix(runKey)));
  for (const name of names) await remove(path.join(tmpdir(), name));
}

type Ended = Omit<JobResult, 'output'>;

/** Waits for a job that can no longer be heard, by the clock in the store. */
async function pickUp(context: JobContext, order: Order, started?: Started): Promise<Ended> {
  if (!started)
    throw excused('sandbox_lost', 'Contact with the job was lost as it began, so it may or may not have run.');
  const seconds = Math.max(order.seconds - secondsSince(started.at), 1);
  const action = { kind: 'follow', pid: started.pid } as const;
  const { how } = (await context.keeper.carryOut({ ...order, action, seconds, folder: undefined }))?.end ?? {};
  const secs = secondsSince(started.at);
  if (how === 'late') return { code: null, secs };

  const wrecked = await context.examine();
  if (how === 'unheard') return { code: secs > order.seconds ? null : UNHEARD, secs };
  if (wrecked) return { code: UNHEARD, secs, unobserved: true };
  if (how !== 'gone') return pickUp(context, order, started);
  if (secs <= order.seconds) return { code: UNHEARD, secs, unobserved: true };
  throw excused('sandbox_lost', 'The job ended while nothing watched it, so it may or may not have kept to its time.');
}

/** What an outcome means. Undefined if the order may safely be given again. */
async function interpret(context: JobContext, order: Order, outcome: Outcome | null, started?: Started) {
  if (outcome?.end.how === 'exited') return { code: outcome.end.code, secs: outcome.secs };
  if (outcome?.end.how === 'late') return { code: null, secs: outcome.secs };

  const wrecked = await context.examine();
  if (order.action.kind === 'check' || (outcome && !started)) {
    if (wrecked) throw new SandboxWrecked(wrecked);
    // A signal that takes the check's shell with it leaves only the engine to tell of it.
    const code = outcome?.end.how === 'broken' && started ? (outcome.end.code ?? 0) : 0;
    return outcome && code > 128 && code < 255 ? { code, secs: outcome.secs } : undefined;
  }
  if (outcome && (wrecked || outcome.end.how === 'unheard')) return { code: UNHEARD, secs: outcome.secs };
  return pickUp(context, order, started);
}

/** Called again with the same name, it waits for the job that is running, or returns the earlier result. */
export async function runJob(context: JobContext, name: string, action: Action, seconds: number): Promise<JobResult> {
  const { keeper, place, secrets, memory } = context;
  const known = await memory.get(`result ${name}`);
  if (known) return known;

  const folder = await memory.once(`folder ${name}`, () => mkdtemp(path.join(tmpdir(), folderPrefix(context.runKey))));
  const order = { place, action, seconds, secrets, folder };
  // Needed only if the keeper is lost too, so a store that is away need not stop the job.
  const onStart = (started: Started) => void memory.keep(`started ${name}`, started).catch(() => undefined);

  for (let sent = 0; sent < 2; sent++) {
    const outcome = await keeper.carryOut(order, onStart);
    const started = outcome ? outcome.started : await memory.get(`started ${name}`);
    const ended: Ended | undefined = await interpret(context, order, outcome, started);
    if (ended) {
      const log = outcome?.log ?? '';
      if (log) await context.keepLog(name, Buffer.from(log, 'latin1'));
      const output = textOf(log.slice(-OUTPUT_BYTES)).trimEnd();
      const result = await memory.keep(`result ${name}`, { ...ended, secs: round(ended.secs, 2), output });
      await remove(folder);
      return result;
    }
    await remove(folder);
    await mkdir(folder, { mode: 0o700, recursive: true });
  }
  throw new SandboxWrecked("The sandbox's sh no longer does as it is told.");
}
