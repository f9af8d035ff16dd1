import type { Summary } from '../method/vocabulary.ts';
import { lifecycle } from './lifecycle.ts';
import { type Carried, runTrials } from './trials.ts';

/** Arms x cases x replicates, each trial a child workflow. `carried` is only for continuing as new. */
export async function sweep(input: unknown, carried?: Carried): Promise<Summary> {
  return lifecycle('preflightSweep', input, (id, _, ticket) => runTrials(id, ticket, input, carried));
}
