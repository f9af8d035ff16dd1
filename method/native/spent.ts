// What a native run's agent spent, also on tries that gave no row: lost, cut off by the provider, or cancelled.
import { groupBy } from '../group.ts';
import { meteredCostOf } from '../metering/cost.ts';
import type { Reading } from '../metering/reading.ts';
import { knownTokens, type Usage, type Use, usageOf } from '../metering/usage.ts';
import { type Spent, together, tokensIn, totalOf } from '../sweep/spending.ts';
import type { NativeRecord, Work } from './record.ts';

/** The parts that this file reads of what a try keeps. Each is a checkpoint, named `task INDEX.RESTARTS NAME`. */
interface Kept {
  secs?: number;
  at?: number;
  reply?: { use?: Use; usage?: { prompt_tokens: number; completion_tokens: number } | null } | null;
}

const spentIn = (usage: Usage) => ({ tokens: knownTokens(usage), ...meteredCostOf([usage]) });

const OF_A_TRY = /^(task \d+\.\d+) (.+)$/;
const AGENTS_JOB = /^job (result|started) (agent|tool-.+)$/;

/** A job that began and has no result was at work until the run was stopped. */
function spentOnUnfinished(kept: Map<string, Kept>, stoppedAt: number | undefined): Spent {
  const parts = [...kept].map(([name, { secs, at, reply }]): Spent => {
    if (reply?.use) return { ...spentIn(usageOf([reply.use])), seconds: secs ?? null };
    if (name.startsWith('turn ')) {
      return { tokens: totalOf([reply?.usage?.prompt_tokens, reply?.usage?.completion_tokens]), seconds: secs ?? null };
    }
    const [, state, job = ''] = AGENTS_JOB.exec(name) ?? [];
    if (state === 'result') return { tokens: null, seconds: secs ?? null };
    const cutOff = at && stoppedAt && state === 'started' && !kept.has(`job result ${job}`);
    return { tokens: null, seconds: cutOff ? (stoppedAt - at) / 1000 : null };
  });
  return together(parts);
}

/** Rows that a retry has carried over are not in it: the attempt that measured them paid. */
export function spentBy({ run, saved }: NativeRecord): Spent {
  const all = Object.entries(saved as Record<string, unknown>).flatMap(([key, value]) => {
    const [, ofTry, name] = OF_A_TRY.exec(key) ?? [];
    return ofTry && name ? { ofTry, name, value } : [];
  });
  const tries = [...groupBy(all, ({ ofTry }) => ofTry)].map(([ofTry, parts]) => {
    const kept = new Map(parts.map(({ name, value }) => [name, value as Kept]));
    const work = kept.get('work') as Work | undefined;
    const usage = (kept.get('metered') as Reading | undefined)?.usage ?? work?.usage;
    const metered = usage && spentIn(usage);
    if (work) return { tokens: tokensIn(work.tokens), seconds: work.secs, ...metered };
    // When a lost sandbox stopped its job is not known.
    const wasLost = ofTry.replace('.', ' lost ') in saved;
    const cancelled = run.ending?.outcome === 'cancelled' && !wasLost;
    return { ...spentOnUnfinished(kept, cancelled ? run.finishedAt?.getTime() : undefined), ...metered };
  });
  return together(tries);
}
