import { rulesOf } from '../benchmarks.ts';
import { hashOf } from '../hash.ts';
import { folderName } from '../run.ts';
import type { SweepPlan, TrialKey } from './record.ts';

type Shape = Pick<SweepPlan, 'settings' | 'cases' | 'judgeModel'>;

const shuffled = (names: readonly string[], salt: unknown[]): string[] =>
  names
    .map((name) => ({ name, rank: hashOf([...salt, name]) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ name }) => name);

/**
 * Replicate by replicate, with a case's arms next to each other in a seeded order. Drift in the subject or a stop
 * halfway then falls on all arms alike, and more replicates only add to the end.
 */
export function plannedTrials({ settings: { arms, replicates, seed }, cases }: Shape): TrialKey[] {
  const caseNames = cases.map(({ name }) => name);
  return Array.from({ length: replicates }, (_, index) => index + 1).flatMap((replicate) =>
    shuffled(caseNames, [seed, replicate]).flatMap((name) =>
      shuffled(Object.keys(arms), [seed, replicate, name]).map((arm) => ({ arm, case: name, replicate })),
    ),
  );
}

export const trialCount = ({ settings, cases }: Shape): number =>
  Object.keys(settings.arms).length * cases.length * settings.replicates;

export const trialName = (key: TrialKey): string => JSON.stringify([key.arm, key.case, key.replicate]);

/** A name that is cut short, or holds the separator, is marked with a hash so that no two trials share an id. */
const idPart = (name: string) =>
  name.length > 40 || name.includes('--')
    ? `${folderName(name).slice(0, 31)}-${hashOf(name).slice(0, 8)}`
    : folderName(name);

export const attemptId = (sweepId: string, key: TrialKey, number: number): string =>
  [sweepId, idPart(key.arm), idPart(key.case), key.replicate, ...(number > 1 ? [`try${number}`] : [])].join('--');

/** A trial's input: `defaults`, then its case, then its arm. */
export function trialInput(
  { settings, cases, judgeModel }: Shape,
  key: Omit<TrialKey, 'replicate'>,
): Record<string, unknown> {
  const { benchmark, outRoot, hostTimeout } = settings;
  return {
    ...{ outRoot, hostTimeout },
    ...rulesOf(benchmark).inherited({ settings, judgeModel }),
    ...settings.defaults,
    ...cases.find(({ name }) => name === key.case)?.settings,
    ...settings.arms[key.arm],
  };
}
