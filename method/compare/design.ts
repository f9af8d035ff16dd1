// Chooses the method that fits how the two sides were measured. Every difference here is B less A.
import { distinct, groupBy } from '../group.ts';
import type { Difference } from '../stats/difference.ts';
import { fisherMidP } from '../stats/fisher.ts';
import { mcnemar } from '../stats/mcnemar.ts';
import { newcombeIndependent } from '../stats/newcombe-independent.ts';
import { newcombePaired } from '../stats/newcombe-paired.ts';
import { mean, sum } from '../stats/numbers.ts';
import { pairedT } from '../stats/paired-t.ts';
import { welch } from '../stats/welch.ts';
import { FEWEST_RUNS, itemKey, type Measure, runEffects, runScores, type Sample } from '../sweep/measures.ts';
import type { Shared } from './pairs.ts';

export const DESIGNS = ['newcombe_independent', 'newcombe_paired', 'paired_t', 'welch', 'no_variance'] as const;
export type Design = (typeof DESIGNS)[number];

/** The run scores of each side on one task. A target is one task, since its entries stand or fall together. */
export interface TaskScores {
  a: number[];
  b: number[];
}

export function tasksOf({ a, b }: Shared, measure: Measure): TaskScores[] {
  const keyOf = measure === 'passed' ? itemKey : (sample: Sample) => sample.case;
  const inB = groupBy(b, keyOf);
  return [...groupBy(a, keyOf)].map(([key, samples]) => ({ a: runScores(samples), b: runScores(inB.get(key) ?? []) }));
}

export const countRuns = (samples: readonly Sample[]): number => distinct(samples.map((sample) => sample.run)).length;

export const gapOn = (task: TaskScores): number => mean(task.b) - mean(task.a);

export const meanOver = (tasks: readonly TaskScores[], side: 'a' | 'b'): number =>
  mean(tasks.map((task) => mean(task[side])));

function onePairEach(tasks: readonly TaskScores[]): Difference {
  const seen = (a: number, b: number) => tasks.filter((task) => task.a[0] === a && task.b[0] === b).length;
  const [gained, lost] = [seen(0, 1), seen(1, 0)];
  return {
    estimate: (gained - lost) / tasks.length,
    interval: newcombePaired({ both: seen(1, 1), onlyA: gained, onlyB: lost, neither: seen(0, 0) }),
    p: mcnemar(gained, lost),
  };
}

export function differenceOf(tasks: readonly TaskScores[], shared: Shared, measure: Measure) {
  const runs = { a: countRuns(shared.a), b: countRuns(shared.b) };
  const atRuns = () =>
    newcombeIndependent({ rate: meanOver(tasks, 'b'), n: runs.b }, { rate: meanOver(tasks, 'a'), n: runs.a });
  const yesNo = measure === 'passed' || measure === 'flag';
  const only = tasks.length === 1 ? tasks[0] : undefined;

  function choose(): [Design, Difference | null] {
    if (only && !yesNo) return ['welch', welch(only.b, only.a)];
    if (only) return ['newcombe_independent', { ...atRuns(), p: fisherMidP(sum(only.b), runs.b, sum(only.a), runs.a) }];
    const once = tasks.every(({ a, b }) => a.length === 1 && b.length === 1);
    if (yesNo && once) return ['newcombe_paired', onePairEach(tasks)];
    // Native tasks share their runs. Targets each have their own.
    const effects = measure === 'passed' ? [shared.a, shared.b].flatMap(runEffects) : [];
    return ['paired_t', pairedT(tasks.map(gapOn), effects)];
  }

  const [design, difference] = choose();
  // Where the runs are the only evidence, two hits against two misses come by chance one time in eight.
  const anecdote = (only !== undefined || !difference) && Math.min(runs.a, runs.b) < FEWEST_RUNS;
  return { design: difference ? design : ('no_variance' as const), ...(difference ?? atRuns()), anecdote };
}
