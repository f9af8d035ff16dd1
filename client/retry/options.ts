// Apart from retry.ts, whose types would bring Temporal's configuration package into a user's program.
import type { RetryBill } from '../../method/retry/bill.ts';
import type { Origins } from '../../worker/settings.ts';

export interface RetryOptions extends Origins {
  /** Only work out the bill. */
  dryRun?: boolean;
  detach?: boolean;
  /** Hears what the retry will pay for, before any of it starts. */
  onBill?: (bill: RetryBill) => void;
}
