// proofrun's own calls to a model, as the judge and the `openai` subject make them. Each is noted among a run's
// checkpoints before it is sent and again when it has ended, so one that was lost on the way is not taken for free.
import type { Use } from './usage.ts';

/** `use` is absent if the call cost nothing. */
export type CallNotes = Record<`call sent ${string}`, { model: string }> & Record<`call done ${string}`, { use?: Use }>;

export function usesNotedIn(checkpoints: object): Use[] {
  const notes = checkpoints as Partial<CallNotes>;
  return Object.entries(checkpoints).flatMap(([name, sent]: [string, { model: string }]): Use | [] => {
    const id = /^call sent (.+)/.exec(name)?.[1];
    if (!id) return [];
    const done = notes[`call done ${id}`];
    return done ? (done.use ?? []) : { model: sent.model, isWhole: false };
  });
}
