// The words in which scenarios are written.
import { createHash } from 'node:crypto';
import { systemOf } from './workloads/calls.js';
import { WORKLOADS } from './workloads/index.js';

const DOWN_MS = [100, 500, 2000];

/** The choices depend on the seed and the name alone, so that `--only` repeats them. */
export function chooser(seed, name) {
  let draws = 0;
  return (options) =>
    options[createHash('sha256').update(`${seed} ${name} ${draws++}`).digest().readUInt32BE() % options.length];
}

/** The names of a workload's steps, in order. */
export const stepsOf = (workload) =>
  Object.entries(WORKLOADS[workload].steps).flatMap(([name, { onRequest }]) => (onRequest ? [] : name));

/** Makes the strikes of one workload. `at(step, fault)` leaves to `pick` whatever `details` does not say. */
export const aimAt = (workload, pick) =>
  function at(stepName, fault, details = {}) {
    const { calls, since } = WORKLOADS[workload].steps[stepName];
    const { call, ...rest } = details;
    const on = call === undefined ? pick(calls) : calls.at(call);
    // An agent's word is only heard; it has no effect that a fault could follow.
    const phase = systemOf(on) === 'agent' ? 'before' : (details.phase ?? pick(['before', 'after']));
    return { fault, on, since, downMs: pick(DOWN_MS), ...rest, phase };
  };
