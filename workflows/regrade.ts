import type { Summary } from '../method/vocabulary.ts';
import { lifecycle } from './lifecycle.ts';
import { type Carried, runTrials } from './trials.ts';

/** Stored evidence under another judge or ground truth. No agent runs. */
export async function regrade(input: unknown, carried?: Carried): Promise<Summary> {
  return lifecycle('preflightRegrade', input, async (id, step, ticket) => {
    if (ticket.ofSweep) return runTrials(id, ticket, input, carried);

    const ending = await step.borrowEvidence(id);
    await step.falsifyJudge(id);
    await step.grade(id);
    return ending;
  });
}
