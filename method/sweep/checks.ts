// Settings of a sweep that could not do what they ask for.
import { Refusal } from '../errors.ts';
import { distinct } from '../group.ts';
import { LIMITS } from '../limits.ts';
import { someOf } from '../wording.ts';
import type { SweepSettings } from './input.ts';
import { FEWEST_RUNS } from './measures.ts';

export function assertDecidable(settings: SweepSettings): void {
  const { stopEarly, replicates, baseline, failOnRegression, failOnInconclusive } = settings;
  const oneArm = Object.keys(settings.arms).length === 1;
  if (stopEarly && oneArm) {
    throw new Refusal(
      'stopEarly compares arms with the first, round by round, so it needs a second arm; a baseline will not do.',
    );
  }
  if (stopEarly && (replicates < FEWEST_RUNS || replicates > LIMITS.rounds)) {
    throw new Refusal(
      `With stopEarly, replicates is the most rounds, and must be from ${FEWEST_RUNS} to ${LIMITS.rounds}; it is ${replicates}.`,
    );
  }
  if (settings.maxCost && settings.benchmark !== 'native') {
    throw new Refusal('maxCost cannot limit ARTEX, whose calls proofrun does not see; maxTokens and maxHours can.');
  }
  const gated = failOnRegression || failOnInconclusive;
  if (gated && stopEarly && baseline) {
    throw new Refusal(
      'stopEarly ends arms that are like each other before the gate could tell them from the baseline; leave out one of the two.',
    );
  }
  if (gated && oneArm && !baseline) {
    throw new Refusal('A sweep of one arm has no verdict to fail on; give it a baseline, or a second arm.');
  }
}

export function tokenBudgetWarnings({ maxTokens }: SweepSettings, unmetered: readonly string[]): string[] {
  if (!maxTokens || unmetered.length === 0) return [];
  return [`maxTokens cannot limit ${someOf(distinct(unmetered))}, whose tokens are not known; maxHours can.`];
}

export function costBudgetWarnings({ maxCost }: SweepSettings, partlyKnown: readonly string[]): string[] {
  if (!maxCost || partlyKnown.length === 0) return [];
  return [`maxCost counted only the known part of the cost of ${someOf(partlyKnown)}, so more may have been spent.`];
}
