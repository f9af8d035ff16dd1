import type { Store } from '../../store/store.ts';
import { cancellation } from '../step.ts';

/**
 * `reap` holds this from finding a run dead until it has closed the record, and a workflow takes it for its first look
 * at that record. So a resumed run is either seen alive and spared, or finds itself ended and starts nothing.
 */
export const apartFromReaping = <T>(store: Store, runId: string, work: () => Promise<T>): Promise<T> =>
  store.locks.holding(`reaping ${runId}`, cancellation(), work);
