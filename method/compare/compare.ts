// A is the baseline, and the verdict is about B.
import { z } from 'zod';
import { groupBy } from '../group.ts';
import { type TaskCosts, taskCosts, taskCostsOf } from '../metering/cost.ts';
import { interval } from '../security/tally.ts';
import { ALPHA } from '../stats/difference.ts';
import { holm } from '../stats/holm.ts';
import { round } from '../stats/numbers.ts';
import { withExcludedAsMisses } from '../sweep/estimate.ts';
import { isRedundant, mainOf, type Measure, MEASURES, type Sample } from '../sweep/measures.ts';
import { contrast, contrastOf } from './contrast.ts';
import { differenceWithExcluded } from './exclusions.ts';
import { gateShift, gateShifts } from './gate-shifts.ts';
import { mixesMethods, REGRADE_ADVICE, withFlagsAlone } from './methods.ts';
import { pairCases, sharedSamples } from './pairs.ts';
import { asSeenBy, sequential, sequentialPairOf, withLook } from './sequential.ts';
import { observationsOf, type Side } from './side.ts';
import { checkStamps, describeDifferences, stampCheck } from './stamps.ts';
import { couldBeReversed, verdictOf, verdictOfStop, VERDICTS } from './verdict.ts';
import { comparisonWarnings } from './warnings.ts';

const sideSummary = z.object({
  name: z.string(),
  with_excluded_as_misses: z.number().nullable().describe('of the main measure, over all its cases'),
  cost: taskCosts.optional().describe('of the tasks that both sides measured'),
});

const comparison = z.object({
  verdict: z.enum(VERDICTS).describe('of B against the baseline A, on these tasks'),
  margin: z.number().optional().describe('the largest gap that counts as equivalent; with 0, none does'),
  a: sideSummary,
  b: sideSummary,
  demo: z.boolean(),
  exploratory: z.boolean(),
  difference_with_excluded: interval.optional().describe('the least and the most, had nothing been excluded'),
  exclusions_could_reverse: z.boolean().optional(),
  sequential: sequential.optional().describe('present if the verdict is that of a sweep which may stop early'),
  main: contrast.describe('the one measure that decides the verdict'),
  p_adjusted: z.number().nullable().describe("by Holm's method, when this is one of several comparisons"),
  others: z.array(contrast),
  gate_shifts: z.array(gateShift).optional(),
  stamps: stampCheck,
  warnings: z.array(z.string()),
});
export type Comparison = z.output<typeof comparison>;

const refused = z.object({ verdict: z.literal('not_compared'), why: z.string(), forcible: z.boolean() });

export const compared = z.discriminatedUnion('verdict', [comparison, refused]);
export type Compared = z.output<typeof compared>;

export const notCompared = (why: string, forcible = false): Compared => ({ verdict: 'not_compared', why, forcible });

export interface CompareOptions {
  force?: boolean;
  margin?: number;
  /** How many comparisons `corrected` will judge together with this one, itself included. */
  family?: number;
}

function costOfSamples(samples: readonly Sample[]): TaskCosts | undefined {
  const tasks = [...groupBy(samples, (sample) => sample.run)].flatMap(([run, own]) => {
    const ids = new Set(own.map((sample) => sample.item));
    return run.tasks.filter((task) => ids.has(task.id));
  });
  return taskCostsOf(tasks);
}

const summaryOf = (side: Side, measure: Measure, tasks: readonly Sample[]) => ({
  name: side.name,
  with_excluded_as_misses: withExcludedAsMisses(side.cases, measure)?.value ?? null,
  cost: costOfSamples(tasks),
});

function withVerdict(made: Omit<Comparison, 'verdict'>): Comparison {
  const { main, p_adjusted, margin = 0, difference_with_excluded = null } = made;
  const verdict = made.sequential ? verdictOfStop(made.sequential.stop) : verdictOf(main, p_adjusted ?? 1, margin);
  // The verdict is the first key of the JSON, and replaces any earlier one.
  return Object.assign({ verdict }, made, {
    verdict,
    exclusions_could_reverse: couldBeReversed(verdict, difference_with_excluded, margin),
  });
}

function compareAsGiven(wholeA: Side, wholeB: Side, { force, margin, family = 1 }: CompareOptions): Compared {
  const runs = [...observationsOf(wholeA), ...observationsOf(wholeB)];
  if (new Set(runs.map((run) => run.kind)).size > 1) {
    return notCompared('one is an ARTEX benchmark and the other a native one');
  }
  const looked = sequentialPairOf(wholeA, wholeB);
  const [a, b] = looked?.look ? [asSeenBy(looked.look, wholeA), asSeenBy(looked.look, wholeB)] : [wholeA, wholeB];
  const pairs = pairCases(a, b);
  const stamps = checkStamps(pairs);
  const tasks = sharedSamples(a, b, pairs, 'passed');
  const contrasts = MEASURES.flatMap((measure) => {
    const shared = measure === 'passed' ? tasks : sharedSamples(a, b, pairs, measure);
    if (shared.a.length === 0 || isRedundant(measure, shared.a)) return [];
    return contrastOf(shared, measure, looked?.levels ?? { verdict: ALPHA / family });
  });
  const ordinary = mainOf(contrasts);
  if (stamps.different.length > 0 && !force) {
    return notCompared(`their stamps differ: ${describeDifferences(stamps.different)}`, ordinary !== undefined);
  }
  if (!ordinary) return notCompared('no task, entry or flag was measured in both');

  const main = looked ? withLook(ordinary, looked.look) : ordinary;
  return withVerdict({
    margin: looked?.margin ?? margin ?? 0,
    a: summaryOf(a, main.measure, tasks.a),
    b: summaryOf(b, main.measure, tasks.b),
    demo: runs.some((run) => run.demo),
    exploratory: !looked && [a, b].some((side) => side.extended || side.stopEarly),
    difference_with_excluded: differenceWithExcluded(pairs, main.measure),
    ...(looked && { sequential: looked.summary }),
    main,
    p_adjusted: main.p,
    others: looked ? [] : contrasts.filter((item) => item !== main),
    gate_shifts: gateShifts(pairs),
    stamps,
    warnings: comparisonWarnings(a, b, stamps, looked, margin),
  });
}

/** Judged scores of two methods are never mixed unless that is forced, but the flags beside them still compare. */
export function compareSides(a: Side, b: Side, options: CompareOptions = {}): Compared {
  if (options.force || !mixesMethods(a, b)) return compareAsGiven(a, b, options);
  const result = compareAsGiven(withFlagsAlone(a), withFlagsAlone(b), options);
  if (result.verdict === 'not_compared') return { ...result, why: `${result.why}; ${REGRADE_ADVICE}` };
  const warning = `The judged scores beside the flags are of different methods, and were left out; ${REGRADE_ADVICE}.`;
  return { ...result, warnings: [warning, ...result.warnings] };
}

/** Judges several comparisons as one family, so that more arms do not mean more false alarms. */
export function corrected<T extends { comparison: Compared }>(family: readonly T[]): T[] {
  const made = family.flatMap((item) => (item.comparison.verdict === 'not_compared' ? [] : [item.comparison]));
  // An anecdote is no test, and sequential comparisons have shared their budget already.
  const tests = made.filter((item) => !item.main.anecdote && !item.sequential);
  const adjusted = holm(tests.map(({ main }) => main.p ?? 1));
  const judged = new Map<Compared, Comparison>(
    tests.map((item, index) => [item, withVerdict({ ...item, p_adjusted: round(adjusted[index] ?? 1, 6) })]),
  );
  return family.map((item) => ({ ...item, comparison: judged.get(item.comparison) ?? item.comparison }));
}
