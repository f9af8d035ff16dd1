// What can be measured of a run. Each measure has its own denominator, since one can fail while another stands.
import type { SideCase } from '../compare/side.ts';
import { groupBy } from '../group.ts';
import { detectionMark, flagMark, type Mark, scoreMark, taskMark } from '../marks.ts';
import { mean } from '../stats/numbers.ts';
import { type RunEffect, runEffect } from '../stats/run-effect.ts';
import type { Observation } from './observation.ts';

export const MEASURES = ['passed', 'flag', 'score', 'detected'] as const;
export type Measure = (typeof MEASURES)[number];

/** Fewer runs than this are an anecdote. */
export const FEWEST_RUNS = 3;

/** One result, between 0 and 1, of a task, an entry or a flag. */
export interface Sample<Value = number> {
  case: string;
  /** The task or the entry; empty for a flag, whose case is its task. */
  item: string;
  /** The case and the item together. */
  key: string;
  run: Observation;
  value: Value;
}

function marksOf(run: Observation, measure: Measure): [item: string, mark: Mark][] {
  switch (measure) {
    case 'passed':
      return run.tasks.map((task) => [task.id, taskMark(task)]);
    case 'flag':
      return run.flag ? [['', flagMark(run.flag)]] : [];
    case 'detected':
      return run.entries.map((entry) => [entry.id, detectionMark(entry)]);
    case 'score':
      return run.entries.map((entry) => [entry.id, scoreMark(entry, run.points_per_entry)]);
  }
}

/** Every result that was asked for, null where it was not measured. */
export function samplesOf(cases: readonly SideCase[], measure: Measure): Sample<Mark>[] {
  const samples: Sample<Mark>[] = [];
  for (const { name, observations } of cases) {
    // Each key is built once: hashing a fresh string for every sample is the slowest part of a large sweep.
    const keys = new Map<string, string>();
    for (const run of observations) {
      for (const [item, value] of marksOf(run, measure)) {
        const key = keys.get(item) ?? `${name}\0${item}`;
        keys.set(item, key);
        samples.push({ case: name, item, key, run, value });
      }
    }
  }
  return samples;
}

export const isMeasured = (sample: Sample<Mark>): sample is Sample => sample.value !== null;

export const hasResults = (run: Observation): boolean =>
  MEASURES.some((measure) => marksOf(run, measure).some(([, mark]) => mark !== null));

export const itemKey = (sample: Sample<unknown>): string => sample.key;

export const valuesBy = (samples: readonly Sample[], keyOf: (sample: Sample) => unknown): number[][] =>
  [...groupBy(samples, keyOf).values()].map((group) => group.map((sample) => sample.value));

export const runScores = (samples: readonly Sample[]): number[] => valuesBy(samples, (sample) => sample.run).map(mean);

/** The run effect in each case, weighted by the case's share of the results. */
export const runEffects = (samples: readonly Sample[]): RunEffect[] =>
  [...groupBy(samples, (sample) => sample.case).values()].map((group) => {
    const { variance, df } = runEffect(group);
    return { variance: variance * (group.length / samples.length) ** 2, df };
  });

/** The measure that covers the most cases. Given in the order of MEASURES, a flag, which needs no judge, wins a tie. */
export const mainOf = <T extends { cases: number }>(measures: readonly T[]): T | undefined =>
  measures.toSorted((x, y) => y.cases - x.cases)[0];
