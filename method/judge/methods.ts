import { Refusal } from '../errors.ts';
import type { JudgeMethod } from './method.ts';
import { V1 } from './v1.ts';
import { V2 } from './v2.ts';

const METHODS = new Map([
  ['proofrun-v1', V1],
  ['proofrun-v2', V2],
]);

/** These differ only in how a judge scores, so their flags and native tasks mean the same. */
export const isOwnMethod = (version: string | null | undefined): boolean => METHODS.has(version ?? '');

/** The method that a judge was planned under. Plans of the first one do not name it. */
export function methodOf({ method = 'proofrun-v1' }: { method?: string }): JudgeMethod {
  const known = METHODS.get(method);
  if (!known) throw new Refusal(`This run began under the method ${method}, which needs a newer proofrun.`);
  return known;
}
