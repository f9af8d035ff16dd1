// Everything that proofrun creates in an engine carries two labels, and cleanup goes by them alone.
import { Outage } from '../../../method/errors.ts';

export const RUN_LABEL = 'proofrun.run';
export const STORE_LABEL = 'proofrun.store';
export type Labels = Record<string, string>;

export const labelsOf = (storeId: string, key: string): Labels => ({ [RUN_LABEL]: key, [STORE_LABEL]: storeId });

export const labelFilter = (labels: Labels) => ({ label: Object.entries(labels).map((pair) => pair.join('=')) });

/** Removes what `list` finds, and looks again: an engine can report success and keep things. */
export async function removeAndCheck<Found extends Record<string, unknown[]>>(
  list: () => Promise<Found>,
  remove: (found: Found) => Promise<unknown>,
): Promise<void> {
  await remove(await list());
  const left = Object.entries(await list()).filter(([, items]) => items.length > 0);
  if (left.length) throw new Outage(`The engine still holds the run's ${left.map(([kind]) => kind).join(' and ')}.`);
}
