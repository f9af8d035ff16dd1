// What can be measured of a run. Each measure has its own denominator, since one can fail while another stands.
import type { SideCase } from '../compare/side.ts';
import { groupBy } from '../group.ts';
import { detectionMark, flagMark, type Mark, scoreMark, taskMark } from '../marks.ts';
import { type RunEffect, runEffect } from '../stats/run-effect.ts';
import type { Observation } from './observation.ts';

/** `case_score` takes from each case its flag, or else its tasks, or else its points. */
export const MEASURES = ['passed', 'flag', 'score', 'detected', 'case_score'] as const;
export type Measure = (typeof MEASURES)[number];

/** Whether a result can lie between a miss and a hit. */
export const isGraded = (measure: Measure): boolean => measure === 'score' || measure === 'case_score';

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
  /** The run's replicate. */
  round: number;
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
    case 'case_score':
      return marksOf(run, run.flag ? 'flag' : run.tasks.length > 0 ? 'passed' : 'score');
  }
}

/** Every result that was asked for, null where it was not measured. */
export function samplesOf(cases: readonly SideCase[], measure: Measure): Sample<Mark>[] {
  const samples: Sample<Mark>[] = [];
  for (const { name, observations, replicates } of cases) {
    // Each key is built once: hashing a fresh string for every sample is the slowest part of a large sweep.
    const keys = new Map<string, string>();
    for (const [index, run] of observations.entries()) {
      const round = replicates?.[index] ?? index + 1;
      for (const [item, value] of marksOf(run, measure)) {
        const key = keys.get(item) ?? `${name}\0${item}`;
        keys.set(item, key);
        samples.push({ case: name, item, key, run, round, value });
      }
    }
  }
  return samples;
}

export const isMeasured = (sample: Sample<Mark>): sample is Sample => sample.value !== null;

const measures = (run: Observation, measure: Measure) => marksOf(run, measure).some(([, mark]) => mark !== null);

export const hasResults = (run: Observation): boolean => MEASURES.some((measure) => measures(run, measure));

/** Whether the run adds to a verdict, even if some of it was not measured. */
export const scoresItsCase = (run: Observation): boolean => measures(run, 'case_score');

/** `case_score` is worth showing only where flags stand beside judged targets. Elsewhere it repeats another measure. */
export const isRedundant = (measure: Measure, samples: readonly Sample<Mark>[]): boolean =>
  measure === 'case_score' && !(samples.some(({ item }) => item === '') && samples.some(({ item }) => item !== ''));

export const itemKey = (sample: Sample<unknown>): string => sample.key;

/** The run effect in each case. Cases weigh the same. */
export function runEffects(samples: readonly Sample[]): RunEffect[] {
  const cases = [...groupBy(samples, (sample) => sample.case).values()];
  return cases.map(runEffect).map(({ variance, df }) => ({ variance: variance / cases.length ** 2, df }));
}

/** The measure that decides. Given in the order of MEASURES, a flag, which needs no judge, comes before points. */
export const mainOf = <T extends { measure: Measure }>(all: readonly T[]): T | undefined =>
  all.find(({ measure }) => measure === 'case_score') ?? all[0];
