// The keeper: a small process beside a worker that runs its sandboxes' scripts, times them and holds their output.
// It outlives the worker, as the agent does, and ends by itself once it has neither a worker nor a shell.
import { rename, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { causeOf } from '../../../../method/errors.ts';
import { carryOut } from './carry-out.ts';
import { FILES, type Order, type Outcome, PULSE_MS, type Reply, type Request } from './order.ts';
import { closeShell } from './shells.ts';

/** The worker may be dead, and the folder may be gone with its run. */
const ignore = () => undefined;
const reply = (message: Reply) => process.send?.(message, undefined, undefined, ignore);

async function onceFor(folder: string, work: () => Promise<Outcome>): Promise<Outcome | null> {
  const claim = path.join(folder, FILES.claim);
  try {
    await writeFile(claim, '', { flag: 'wx' });
  } catch {
    return null;
  }
  const pulse = setInterval(() => void utimes(claim, new Date(), new Date()).catch(ignore), PULSE_MS);
  const outcome = await work();
  const file = path.join(folder, FILES.outcome);
  await writeFile(`${file}.part`, JSON.stringify(outcome))
    .then(() => rename(`${file}.part`, file))
    .catch(ignore);
  clearInterval(pulse);
  return outcome;
}

async function serve(id: number, order: Order): Promise<void> {
  // One order's failure must not cost the other agents their keeper.
  const work = () =>
    carryOut(order, (started) => reply({ id, started })).catch((error: unknown): Outcome => ({
      end: { how: 'broken', complaint: causeOf(error) },
      secs: 0,
      log: '',
    }));
  reply({ id, outcome: await (order.folder ? onceFor(order.folder, work) : work()) });
}

process.on('message', (request: Request) => {
  if ('close' in request) closeShell(request.close);
  else void serve(request.id, request.order);
});
