// An agent behind the gateway. Its ledger, and never its exit code, says whose fault it was that it stopped.
import { Bug } from '../../method/errors.ts';
import { countedOrThrow } from '../../method/fault.ts';
import type { Work } from '../../method/native/record.ts';
import type { Entrance } from '../metering/meter.ts';
import type { Attempt } from './subject.ts';

export async function meteredWork({ gateway }: Attempt, run: (entrance: Entrance) => Promise<Work>): Promise<Work> {
  if (!gateway) throw new Bug('The run has no gateway.');
  const work = await gateway.whileOpen(run);
  const { stop, remarks, lastWords } = await gateway.close(work.timedOut ? (work.secs ?? Infinity) : undefined);
  return {
    ...work,
    endedBy: stop && countedOrThrow(stop.cause, stop.why),
    remark: [work.remark ?? [], remarks].flat().join(' ') || undefined,
    summary: lastWords ?? work.summary,
  };
}

/** Keeps a proxy that the image or the engine names from taking the calls to the gateway. */
export const PAST_ANY_PROXY =
  'export no_proxy="127.0.0.1${no_proxy:+,$no_proxy}" NO_PROXY="127.0.0.1${NO_PROXY:+,$NO_PROXY}"; ';
