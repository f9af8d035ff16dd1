import type { RetryBill } from '../../method/retry/bill.ts';
import type { BasePlan } from '../../method/run.ts';

/** A retry that is worked out and not yet recorded. */
export interface Offer {
  bill: RetryBill;
  /** Absent when there is nothing to do. `record` opens the run again with that plan. */
  next?: { plan: BasePlan; record(): Promise<void> };
}
