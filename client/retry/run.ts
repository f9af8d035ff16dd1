import { type EndedRun, folderBeside, planAfter, redoOf } from '../../activities/retry/next-attempt.ts';
import { billOf, itemOf } from '../../method/retry/bill.ts';
import type { Services } from '../connect.ts';
import type { Offer } from './offer.ts';

/** Where the attempt that has ended goes, to make room for the next. */
async function keptAs({ store }: Services, { id, key, plan }: EndedRun) {
  const number = (plan.retry?.earlier.length ?? 0) + 1;
  const usual = `${id}--try${number}`;
  const keptId = (await store.runs.find(usual)) ? `${usual}-${key}` : usual;
  const label = `${plan.label}, attempt ${number}`;
  return {
    id: keptId,
    plan: { ...plan, label, folder: folderBeside(plan, keptId), recordFile: undefined, attemptOf: id },
  };
}

export async function offerForRun(services: Services, run: EndedRun): Promise<Offer> {
  const { store, client } = services;
  const redo = await redoOf(store, run);
  if (!redo.work) return { bill: billOf(run.id, [], [redo.why ?? 'Everything was measured.']) };

  const kept = await keptAs(services, run);
  const plan = planAfter({ ...run, id: kept.id }, redo.work, client.options.namespace);
  return {
    bill: billOf(run.id, [itemOf(run.id, redo)]),
    next: { plan, record: () => store.retries.reopenRun(run, kept, { plan, redo }) },
  };
}
