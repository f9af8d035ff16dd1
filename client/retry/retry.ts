// A retry opens the run's record again with what was measured already in it. From there it is a run like any other.
import { Refusal } from '../../method/errors.ts';
import { billOf } from '../../method/retry/bill.ts';
import type { Run } from '../../method/run.ts';
import { isSweep } from '../../method/sweep/record.ts';
import { shellWord } from '../../method/wording.ts';
import type { Services } from '../connect.ts';
import { accessFor } from '../hosting.ts';
import { statusOf } from '../status.ts';
import type { Offer } from './offer.ts';
import type { RetryOptions } from './options.ts';
import { offerForRun } from './run.ts';
import { offerForSweep } from './sweep.ts';

/** Only the latest attempt has a next one. Otherwise each earlier one would be another chance. */
async function assertIsWhole({ store }: Services, { id, plan }: Run): Promise<void> {
  const whole = plan.attemptOf ?? (await store.attempts.sweepsOf(id))[0]?.id;
  if (!whole) return;
  const part = plan.attemptOf ? 'an earlier attempt' : 'a trial';
  throw new Refusal(`"${id}" is ${part} of "${whole}"; use \`proofrun retry ${shellWord(whole)}\`.`);
}

async function offerFor(services: Services, run: Run, isLive: boolean): Promise<Offer> {
  const { id, plan, ending } = run;
  if (ending && !isLive) return isSweep(run) ? offerForSweep(services, run) : offerForRun(services, { ...run, ending });
  if (plan.retry) {
    return { bill: { ...billOf(id, []), under_way: true }, next: { plan, record: () => Promise.resolve() } };
  }
  const mend = isLive ? 'cancel' : 'reap';
  throw new Refusal(
    `The run "${id}" has not ended; \`proofrun resume ${shellWord(id)}\` takes it up, and \`proofrun ${mend} ${shellWord(id)}\` ends it.`,
  );
}

/** Records the retry. Returns its bill, and the run if its workflow has to be started. */
export async function openRetry(services: Services, id: string, options: RetryOptions) {
  const { client, store } = services;
  const isLive = (await statusOf(client, store, id)).queue !== null;
  const run = await store.runs.get(id);
  await assertIsWhole(services, run);

  const { bill, next } = await offerFor(services, run, isLive);
  const starts = next && !options.dryRun && !isLive;
  // Missing credentials are refused while the record is still untouched.
  if (starts && !options.detach) await accessFor({ ...run, plan: next.plan, ending: null }, options);
  options.onBill?.(bill);
  if (!starts) return { bill };
  await next.record();
  return { bill, run };
}
