import { causeOf, HostFull, isBug, Outage, Refusal } from '../method/errors.ts';
import { runId } from '../method/input/common.ts';
import { parse } from '../method/input/parse.ts';
import { idIn } from '../method/inputs.ts';
import { attributesOf } from '../method/attributes.ts';
import { assertSameRun, type BasePlan, type Run, type RunKind } from '../method/run.ts';
import { DEFAULT_CONTAINER } from '../method/native/input.ts';
import type { NativePlan } from '../method/native/record.ts';
import type { ArtexPlan } from '../method/security/record.ts';
import { attemptsWithin, METHOD_VERSION, type Ticket, type Traces } from '../method/vocabulary.ts';
import { VERSION } from '../store/package.ts';
import type { Dependencies } from './dependencies.ts';
import { finalIfWaitExceeds } from './patience.ts';
import { apartFromReaping } from './reap/lock.ts';
import { attemptNumber } from './step.ts';

export type Plan<Whole extends BasePlan> = Omit<Whole, 'host' | 'namespace' | 'methodVersion' | 'proofrunVersion'>;

/** Makes the claim, or throws to leave the run for another host. */
export type Admission = (claim: () => Promise<Run>) => Promise<Run>;

interface CommonSettings extends Record<string, unknown> {
  runId?: string;
  sweepId?: string;
  outageTimeout: number;
  hostTimeout: number;
}

/** A server that says when to come back is believed at least this often. */
const TRIES_WITH_RETRY_AFTER = 5;

/**
 * Throws `error` on, but as a refusal if it is an outage that has lasted for `tries` attempts of the step. Before a run
 * has cost anything, two will do.
 */
export function refuseLastingOutage(error: unknown, tries = 2): never {
  if (!(error instanceof Outage) || error instanceof HostFull) throw error;
  const allowed = error.retryAfterMs ? Math.max(tries, TRIES_WITH_RETRY_AFTER) : tries;
  throw attemptNumber() < allowed ? error : new Refusal(error.message);
}

/** Preflight is tried without limit, so an error that nothing foresaw must not pass for one that will go away. */
const classified = (error: unknown) =>
  error instanceof Refusal || error instanceof Outage || isBug(error) ? error : new Outage(causeOf(error));

function tracesOf({ key, kind, plan }: Run): Traces {
  const { subject, target } = plan as Partial<ArtexPlan>;
  const { settings } = plan as Partial<NativePlan>;
  return {
    key,
    host: plan.host,
    folder: plan.folder,
    subjectUrl: subject?.url,
    hasTarget: target !== undefined && target.kind !== 'url',
    container: kind === 'native' && !settings?.image ? (settings?.container ?? DEFAULT_CONTAINER) : undefined,
  };
}

/**
 * Claims the id in Postgres, because Temporal forgets ids and its own CLI bypasses ours. The plan is made first, so
 * that a refusal leaves the id free.
 */
export async function claimRun(
  { store, host, namespace, foregroundQueue, searchable }: Dependencies,
  { id, kind, settings }: { id: string; kind: RunKind; settings: CommonSettings },
  makePlan: () => Promise<Plan<BasePlan>>,
  admit: Admission = (claim) => claim(),
): Promise<Ticket> {
  parse(runId(), id, 'The workflow id', () => 'it');
  const wanted = idIn(settings);
  if (wanted && wanted !== id) throw new Refusal(`The input's id "${wanted}" is not the workflow's id.`);

  const sweepId = await store.attempts.sweepOf(id);
  const claim = async () => {
    // A sweep has proved its trials' settings, so an outage does not mean a wrong address, and is waited out.
    const tries = sweepId ? attemptsWithin(settings.outageTimeout) : undefined;
    const plan = {
      ...(await makePlan().catch((error: unknown) =>
        refuseLastingOutage(finalIfWaitExceeds(settings.outageTimeout, classified(error)), tries),
      )),
      host,
      namespace,
      // All of a sweep's trials are scored alike, even across an upgrade.
      methodVersion: sweepId ? (await store.runs.get(sweepId)).plan.methodVersion : METHOD_VERSION,
      proofrunVersion: VERSION,
    };
    return admit(() => store.runs.claim({ id, kind, input: settings, plan }));
  };
  const run = (await apartFromReaping(store, id, () => store.runs.find(id))) ?? (await claim());
  assertSameRun(run, kind, settings);

  return {
    label: run.plan.label,
    queue: foregroundQueue ?? (run.ending ? host : run.plan.host),
    outageTimeout: settings.outageTimeout,
    hostTimeout: foregroundQueue ? null : settings.hostTimeout,
    attributes: searchable ? attributesOf(run, sweepId) : undefined,
    finished: run.ending !== null,
    redo: run.plan.retry?.work,
    traces: tracesOf(run),
  };
}
