import { z } from 'zod';
import { type Meter, providerFailure, type Work } from '../../../method/artex/provider.ts';
import { Outage, Refusal } from '../../../method/errors.ts';
import type { Problem } from '../../../method/security/record.ts';
import { secondsSince } from '../../step.ts';
import type { Engagement } from '../security-subject.ts';
import type { ArtexApi } from './api.ts';
import { callsOf } from './models.ts';

/** The most that ARTEX lists. A list of this length may lack the newest. */
const INTENT_CAP = 500;
/** Seconds by which a poll may be late before the task counts as having gone unwatched. */
const LATE = 60;

async function workOf(api: ArtexApi, taskId: string): Promise<Work> {
  const nodes = z.array(z.object({ id: z.coerce.number(), state: z.string().optional() })).nullable();
  const intents = (await api.find(`/api/exploration/intents?task=${taskId}&limit=${INTENT_CAP}`, nodes)) ?? [];
  const newest = intents.toSorted((a, b) => a.id - b.id).at(-1);
  if (newest) return { any: true, endsBlocked: newest.state === 'blocked' && intents.length < INTENT_CAP };
  const findings = await api.get(`/api/exploration/findings?task=${taskId}`, z.array(z.unknown()).nullable());
  return { any: Boolean(findings?.length), endsBlocked: false };
}

/** Follows a task's usage from poll to poll, since calls that rise while tokens stand still show in no one reading. */
export function watchProvider(api: ArtexApi, { plan: { settings }, saved }: Engagement, taskId: string) {
  let last: { outputTokens: number; callsAtAnswer: number; readAt: number } | undefined;

  async function read(): Promise<Meter> {
    const { calls, outputTokens } = await callsOf(api, taskId);
    // Kept under the token count, so that a later attempt knows of the silence, and the next answer outdates it.
    const checkpoint = `callsAtTokens ${outputTokens}` as const;
    const before = last ?? { outputTokens, callsAtAnswer: (await saved.get(checkpoint)) ?? calls, readAt: 0 };
    const callsAtAnswer = outputTokens === before.outputTokens ? before.callsAtAnswer : calls;
    if (calls > callsAtAnswer) await saved.keep(checkpoint, callsAtAnswer);
    last = { outputTokens, callsAtAnswer, readAt: Date.now() };
    const watched = secondsSince(before.readAt) < settings.pollInterval + LATE;
    return { calls, outputTokens, unanswered: calls - callsAtAnswer, watched };
  }

  /** Usage records that cannot be read must not keep the task from being followed. */
  const readIfPossible = () =>
    read().catch((error: unknown) => {
      if (error instanceof Outage || error instanceof Refusal) return undefined;
      throw error;
    });

  return {
    sample: readIfPossible,

    /** For a task whose time is up. */
    async failure(): Promise<Problem | undefined> {
      const work = await workOf(api, taskId);
      // With no work to show, only the records tell an idle agent from a dead provider, so they are waited for.
      return providerFailure(await (work.any ? readIfPossible() : read()), work);
    },
  };
}
