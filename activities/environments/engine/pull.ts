import { addAbortSignal, Readable } from 'node:stream';
import type Docker from 'dockerode';
import { NotMeasured, Outage } from '../../../method/errors.ts';
import { sum } from '../../../method/stats/numbers.ts';
import { attemptNumber, cancellation, note } from '../../step.ts';
import { engineMessage, statusOf, ignoreStatus } from './api.ts';

const PASSING = /timeout|toomanyrequests|unexpected EOF|connection reset|\b50[234]\b/i;
const PULL_TRIES = 5;

interface PullEvent {
  id?: string;
  status?: string;
  error?: string;
  progressDetail?: { current?: number };
}

async function pull(docker: Docker, image: string): Promise<void> {
  const failed = (why: string) => {
    const message = `The image ${image} could not be pulled (${why}).`;
    return PASSING.test(why) && attemptNumber() < PULL_TRIES
      ? new Outage(message)
      : new NotMeasured('target_failed', message);
  };
  note(`pulling ${image}`);
  const stream = await docker.pull(image).catch((error: unknown) => {
    throw statusOf(error) ? failed(engineMessage(error)) : error;
  });

  const layers = new Map<string | undefined, number>();
  const progress = ({ id, status, progressDetail }: PullEvent) => {
    if (status !== 'Downloading') return;
    layers.set(id, progressDetail?.current ?? 0);
    note(`pulling ${image}, ${Math.ceil(sum([...layers.values()]) / 1e6)} MB so far`);
  };
  const events = await new Promise<PullEvent[]>((resolve, reject) => {
    const done = (error: Error | null, all: PullEvent[]) => (error ? reject(error) : resolve(all));
    docker.modem.followProgress(addAbortSignal(cancellation(), Readable.from(stream)), done, progress);
  });
  // A failure in mid-pull arrives as an event, under status 200.
  const error = events.find((event) => event.error)?.error;
  if (error) throw failed(error);
}

/** Pulls the image when the engine lacks it, and returns what pins it: its digest, or its id if it was built here. */
export async function ensureImage(docker: Docker, image: string): Promise<{ id: string; digest: string }> {
  const inspect = () => docker.getImage(image).inspect();
  const present = await inspect().catch(ignoreStatus(404));
  if (!present) await pull(docker, image);
  const { Id, RepoDigests } = present ?? (await inspect());
  return { id: Id, digest: (RepoDigests as string[] | null)?.[0]?.split('@')[1] ?? Id };
}
