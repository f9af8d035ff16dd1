import { CancellationScope, CancelledFailure, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { Ending, Summary, Ticket } from '../method/vocabulary.ts';
import { answerQueries, introduce, show } from './display.ts';
import { endingOf, failure, isHostAway, messageOf, throwIfCancelled, wasCancelled } from './failures.ts';
import { stepsFor } from './steps.ts';

const SCHEDULED_BY = { name: 'TemporalScheduledById', type: 'KEYWORD' } as const;

type Preflight = Extract<keyof Activities, `preflight${string}`>;

/** On the run's host, where its folder is; but on any worker rather than not at all. */
async function publish(id: string, ending: Ending, ticket?: Ticket): Promise<Summary | null> {
  const hostAway = ending.outcome === 'not_measured' && ending.reason === 'host_away';
  try {
    return await stepsFor(hostAway ? undefined : ticket).publish(id, ending);
  } catch (error) {
    if (isHostAway(error)) return stepsFor().publish(id, ending);
    throw failure(messageOf(error), 'unpublished');
  }
}

/** The frame of every run: claim the id, measure, and publish however that ended. */
export async function lifecycle(
  preflight: Preflight,
  input: unknown,
  measure: (id: string, step: Activities, ticket: Ticket) => Promise<Ending | undefined>,
): Promise<Summary> {
  const id = workflowInfo().workflowId;
  let ticket: Ticket | undefined;
  let ending: Ending = { outcome: 'measured' };
  answerQueries();
  try {
    ticket = await stepsFor()[preflight](id, input, workflowInfo().typedSearchAttributes.get(SCHEDULED_BY));
    introduce(ticket);
    if (!ticket.finished) ending = (await measure(id, stepsFor(ticket), ticket)) ?? ending;
    throwIfCancelled();
  } catch (error) {
    if (!ticket && !wasCancelled(error)) throw failure(messageOf(error), 'refused');
    ending = endingOf(error);
  }

  const summary = await CancellationScope.nonCancellable(() => publish(id, ending, ticket));
  show({ outcome: summary?.ending.outcome ?? 'cancelled' });
  // The workflow ends as the run did, so that the Temporal UI shows it.
  if (!summary || summary.ending.outcome === 'cancelled') throw new CancelledFailure('The run was cancelled.');
  if (summary.ending.outcome === 'not_measured' && summary.ending.reason !== 'deploy_only') {
    throw failure(`Not measured: ${summary.ending.detail}`, summary.ending.reason, summary);
  }
  return summary;
}
