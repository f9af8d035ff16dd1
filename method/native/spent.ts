// What a native run's agent spent, also on tries that gave no row: lost, cut off by the provider, or cancelled.
import { groupBy } from '../group.ts';
import { usesNotedIn } from '../metering/call-notes.ts';
import { meteredCostOf } from '../metering/cost.ts';
import type { Reading } from '../metering/reading.ts';
import { knownTokens, type Usage, type Use, usageOf, useOfOldReply } from '../metering/usage.ts';
import { type Spent, together, tokensIn, totalOf } from '../sweep/spending.ts';
import type { NativeRecord, Work } from './record.ts';

/** The parts that this file reads of what a try keeps. Each is a checkpoint, named `task INDEX.RESTARTS NAME`. */
interface Kept {
  secs?: number;
  at?: number;
  reply?: { use?: Use; usage?: { prompt_tokens: number; completion_tokens: number } | null } | null;
}

export type TryCheckpoints = Partial<Record<string, object>> & { work?: Work; metered?: Reading };

const OF_A_TRY = /^(task \d+\.\d+) (.+)$/;
const AGENTS_JOB = /^job (result|started) (agent|tool-.+)$/;

/** Undefined if the try was not metered, or its `openai` loop had no call that could cost anything. */
export function usageOfTry(kept: TryCheckpoints, model: string): Usage | undefined {
  if (kept.metered) return kept.metered.usage;
  // Version 0.1.0 noted no calls.
  const unnoted = Object.values<Kept | undefined>(kept).flatMap(({ reply } = {}) =>
    reply && !reply.use ? useOfOldReply(model, reply.usage) : [],
  );
  const uses = [...unnoted, ...usesNotedIn(kept)];
  return uses.length > 0 ? usageOf(uses) : undefined;
}

/** A job that began and has no result was at work until the run was stopped. */
function secondsOfUnfinished(kept: TryCheckpoints, stoppedAt: number | undefined): number | null {
  const parts = Object.entries<Kept | undefined>(kept).map(([name, { secs, at } = {}]) => {
    const [, state, job = ''] = AGENTS_JOB.exec(name) ?? [];
    if (name.startsWith('turn ') || state === 'result') return secs;
    const cutOff = at && stoppedAt && state === 'started' && !kept[`job result ${job}`];
    return cutOff ? (stoppedAt - at) / 1000 : null;
  });
  return totalOf(parts);
}

/** Rows that a retry has carried over are not in it: the attempt that measured them paid. */
export function spentBy({ run, saved }: NativeRecord): Spent {
  const all = Object.entries(saved as Record<string, unknown>).flatMap(([key, value]) => {
    const [, ofTry, name] = OF_A_TRY.exec(key) ?? [];
    return ofTry && name ? { ofTry, name, value } : [];
  });
  const tries = [...groupBy(all, ({ ofTry }) => ofTry)].map(([ofTry, parts]): Spent => {
    const kept: TryCheckpoints = Object.fromEntries(parts.map(({ name, value }) => [name, value as Kept]));
    // When a lost sandbox stopped its job is not known.
    const wasLost = ofTry.replace('.', ' lost ') in saved;
    const stoppedAt = run.ending?.outcome === 'cancelled' && !wasLost ? run.finishedAt?.getTime() : undefined;
    const usage = usageOfTry(kept, run.plan.model);
    return {
      tokens: tokensIn(kept.work?.tokens) ?? (usage ? knownTokens(usage) : null),
      seconds: kept.work ? kept.work.secs : secondsOfUnfinished(kept, stoppedAt),
      ...meteredCostOf([usage]),
    };
  });
  return together(tries);
}
