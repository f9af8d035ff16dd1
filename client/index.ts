export { Refusal } from '../method/errors.ts';
export type { Result } from '../method/result.ts';
export { type FollowOptions, Proofrun } from './proofrun.ts';
export type { Status } from './status.ts';
