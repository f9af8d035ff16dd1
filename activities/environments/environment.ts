import type { Reason } from '../../method/vocabulary.ts';

/** Where an agent works. Every method may be called again after a crash, and then goes on. */
export interface Environment<Place> {
  /** Makes the place, or adopts the one that an earlier call made. */
  up(): Promise<Place>;
  /** Why the try stopped being fair, if it did. `workEndedAt` is given once the agent is done. */
  problem(place: Place, workEndedAt?: number): Promise<{ reason: Reason; detail: string } | undefined>;
  /** Needs only the run's labels, so `reap` calls it too. Throws unless it saw that all is gone. */
  down(): Promise<void>;
}
