// A is the baseline, and the verdict is about B.
import { z } from 'zod';
import { holm } from '../stats/holm.ts';
import { round } from '../stats/numbers.ts';
import { estimateOf } from '../sweep/estimate.ts';
import { mainOf, type Measure, MEASURES } from '../sweep/measures.ts';
import { type Contrast, contrast, contrastOf } from './contrast.ts';
import { mixesMethods, REGRADE_ADVICE, withFlagsAlone } from './methods.ts';
import { pairCases, sharedSamples } from './pairs.ts';
import { observationsOf, type Side } from './side.ts';
import { checkStamps, describeDifferences, type StampCheck, stampCheck } from './stamps.ts';
import { EXPLORATORY, sideWarnings } from './warnings.ts';

const ALPHA = 0.05;

const sideSummary = z.object({
  name: z.string(),
  with_excluded_as_misses: z.number().nullable().describe('of the main measure, over all its cases'),
});

const comparison = z.object({
  verdict: z.enum(['better', 'worse', 'cannot_tell']).describe('of B, against the baseline A'),
  a: sideSummary,
  b: sideSummary,
  demo: z.boolean(),
  exploratory: z.boolean(),
  main: contrast.describe('the one measure that decides the verdict'),
  p_adjusted: z.number().describe("by Holm's method, when this is one of several comparisons"),
  others: z.array(contrast),
  stamps: stampCheck,
  warnings: z.array(z.string()),
});
export type Comparison = z.output<typeof comparison>;

const refused = z.object({ verdict: z.literal('not_compared'), why: z.string(), forcible: z.boolean() });

export const compared = z.discriminatedUnion('verdict', [comparison, refused]);
export type Compared = z.output<typeof compared>;

export const notCompared = (why: string, forcible = false): Compared => ({ verdict: 'not_compared', why, forcible });

function verdictOf({ interval95: [low, high], anecdote }: Contrast, p: number): Comparison['verdict'] {
  if (anecdote || p > ALPHA) return 'cannot_tell';
  return low > 0 ? 'better' : high < 0 ? 'worse' : 'cannot_tell';
}

function warningsOf(a: Side, b: Side, { different, conditions, unknown }: StampCheck): string[] {
  const about = (side: Side, who: string, lacking: string[]) => [
    lacking.length > 0 && `Unknown for ${who}, and so not checked: ${lacking.join(', ')}.`,
    side.unfinished && `${who} is still under way.`,
    side.extended && `${who}'s ${EXPLORATORY}`,
    ...sideWarnings(side, who),
  ];
  return [
    different.length > 0 && `Forced: any difference may come from the stamps: ${describeDifferences(different)}.`,
    conditions.length > 0 && `The conditions differ: ${describeDifferences(conditions)}.`,
    ...about(a, 'A', unknown.a),
    ...about(b, 'B', unknown.b),
  ].filter((warning) => typeof warning === 'string');
}

function summaryOf(side: Side, measure: Measure) {
  const whole = side.cases.every(
    ({ lost, observations }) => !lost && observations.every((run) => run.outcome === 'measured'),
  );
  const asMisses = whole ? null : estimateOf(side.cases, measure)?.with_excluded_as_misses;
  return { name: side.name, with_excluded_as_misses: asMisses?.value ?? null };
}

function compareAsGiven(a: Side, b: Side, force: boolean): Compared {
  const runs = [...observationsOf(a), ...observationsOf(b)];
  if (new Set(runs.map((run) => run.kind)).size > 1) {
    return notCompared('one is an ARTEX benchmark and the other a native one');
  }
  const pairs = pairCases(a, b);
  const stamps = checkStamps(pairs);
  const contrasts = MEASURES.flatMap((measure) => contrastOf(sharedSamples(a, b, pairs, measure), measure) ?? []);
  const main = mainOf(contrasts);
  if (stamps.different.length > 0 && !force) {
    return notCompared(`their stamps differ: ${describeDifferences(stamps.different)}`, main !== undefined);
  }
  if (!main) return notCompared('no task, entry or flag was measured in both');
  return {
    verdict: verdictOf(main, main.p),
    a: summaryOf(a, main.measure),
    b: summaryOf(b, main.measure),
    demo: runs.some((run) => run.demo),
    exploratory: a.extended || b.extended,
    main,
    p_adjusted: main.p,
    others: contrasts.filter((item) => item !== main),
    stamps,
    warnings: warningsOf(a, b, stamps),
  };
}

/** Judged scores of two methods are never mixed unless that is forced, but the flags beside them still compare. */
export function compareSides(a: Side, b: Side, { force = false } = {}): Compared {
  if (force || !mixesMethods(a, b)) return compareAsGiven(a, b, force);
  const result = compareAsGiven(withFlagsAlone(a), withFlagsAlone(b), force);
  if (result.verdict === 'not_compared') return { ...result, why: `${result.why}; ${REGRADE_ADVICE}` };
  const warning = `The judged scores beside the flags are of different methods, and were left out; ${REGRADE_ADVICE}.`;
  return { ...result, warnings: [warning, ...result.warnings] };
}

/** Judges several comparisons as one family, so that more arms do not mean more false alarms. */
export function corrected<T extends { comparison: Compared }>(family: readonly T[]): T[] {
  const made = family.flatMap((item) => (item.comparison.verdict === 'not_compared' ? [] : [item.comparison]));
  // A comparison that may give no verdict is no test.
  const tests = made.filter(({ main }) => !main.anecdote);
  const adjusted = holm(tests.map(({ main }) => main.p));
  const judged = new Map<Compared, Comparison>(
    tests.map((item, index) => {
      const p = round(adjusted[index] ?? 1, 6);
      return [item, { ...item, p_adjusted: p, verdict: verdictOf(item.main, p) }];
    }),
  );
  return family.map((item) => ({ ...item, comparison: judged.get(item.comparison) ?? item.comparison }));
}
