// A run whose workflow Temporal knows, and whose record Postgres has lost. Nothing can finish or reap it.
import type { Client } from '@temporalio/client';
import pMap from 'p-map';
import { RUN_LABEL } from '../activities/environments/engine/labels.ts';
import { describe, isOpen } from '../activities/temporal.ts';
import { Refusal } from '../method/errors.ts';
import { shellWord } from '../method/wording.ts';
import { type History, historyOf } from './history.ts';

/** What the run began and did not clear away. A run of version 0.1.0 did not note where. */
export function leftoversOf({ ticket, begun, done }: Pick<History, 'ticket' | 'begun' | 'done'>): string[] {
  const { key, host = 'its host', subjectUrl, hasTarget = true, container } = ticket?.traces ?? {};
  const left = (step: string, cleanup: string) => begun.has(step) && !done.has(cleanup);
  const labelled = `on ${host}: remove what has the label ${key ? `${RUN_LABEL}=${key}` : RUN_LABEL}`;
  const sandbox = container
    ? `its agent and files in the container ${container}, on ${host}: restart that container`
    : `its sandboxes, ${labelled}`;
  return [
    left('createTask', 'stopTask') &&
      `its task proofrun-${key ?? '…'}, at ${subjectUrl ?? 'its ARTEX'}: pause it there`,
    left('deployTarget', 'teardown') && hasTarget && `its target, ${labelled}`,
    left('runTask', 'releaseSandbox') && sandbox,
  ].filter((line) => line !== false);
}

/** Says what is lost, and what may still run where. */
export async function lostRun(client: Client, id: string): Promise<Refusal> {
  const history = await historyOf(client, id);
  const ofTrial = async (trial: string) => {
    // Temporal forgets a closed trial after a while.
    const known = (await describe(client, trial)) && (await historyOf(client, trial));
    return known ? leftoversOf(known).map((line) => `of the trial ${trial}, ${line}`) : [];
  };
  const leftovers = [...leftoversOf(history), ...(await pMap(history.trials, ofTrial, { concurrency: 8 })).flat()];
  if (isOpen(await describe(client, id))) {
    leftovers.push(`its workflow, in Temporal: \`temporal workflow terminate --workflow-id ${shellWord(id)}\``);
  }
  const folder = history.ticket?.traces?.folder;
  return new Refusal(
    [
      `Postgres has no record of the run "${id}": its data was deleted, or DATABASE_URL names another database.`,
      "Without that record the run's plan, evidence and grades are lost, and proofrun can neither finish nor clean up the run.",
      ...(folder ? [`Any result files that it wrote are in ${folder}.`] : []),
      leftovers.length ? 'These may still be running:' : 'Temporal shows nothing of it still running.',
      ...leftovers.map((line) => `  - ${line}`),
    ].join('\n'),
  );
}
