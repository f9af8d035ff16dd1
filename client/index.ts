// The library's whole public surface.

export { type FollowOptions, Proofrun } from './proofrun.ts';
export type { RetryOptions } from './retry/options.ts';
export type { Status } from './status.ts';
export { Refusal } from '../method/errors.ts';

export type { ArtexResult } from '../method/security/result.ts';
export type { InputOf } from '../method/inputs.ts';
export type { NativeResult } from '../method/native/result.ts';
export type { Result } from '../method/result.ts';
export type { RetryBill } from '../method/retry/bill.ts';
export type { RunKind } from '../method/run.ts';
export type { SweepResult } from '../method/sweep/result.ts';
export type { Outcome, Reason } from '../method/vocabulary.ts';

export { schemas } from '../method/schemas.ts';

export { clusteredWilson } from '../method/stats/clustered-wilson.ts';
export { holm } from '../method/stats/holm.ts';
export { mcnemar } from '../method/stats/mcnemar.ts';
export { newcombeIndependent } from '../method/stats/newcombe-independent.ts';
export { newcombePaired } from '../method/stats/newcombe-paired.ts';
export { passAllK, passAtK } from '../method/stats/pass-at-k.ts';
export { runsNeeded } from '../method/stats/sample-size.ts';
export { welch } from '../method/stats/welch.ts';
export { type Interval, wilson } from '../method/stats/wilson.ts';
