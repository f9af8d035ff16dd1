import { type Usage, type Use, usageOf } from '../metering/usage.ts';

/** The part that this file reads of a stored reply, which is null if the call timed out. */
interface Kept {
  reply: { use?: Use; content: string } | null;
}

/** What the judge's replies among a run's checkpoints used. Undefined if none says, as in version 0.1.0. */
export function judgeUsageIn(checkpoints: object, model = ''): Usage | undefined {
  const replies = Object.entries(checkpoints).flatMap(([name, kept]) =>
    name.startsWith('judge ') ? [(kept as Kept).reply] : [],
  );
  if (!replies.some((reply) => reply?.use)) return undefined;
  // A request that was turned down has no content, and cost nothing.
  const billed = replies.filter((reply) => reply?.use ?? reply?.content !== '');
  return usageOf(billed.map((reply) => reply?.use ?? { model, isWhole: false }));
}
