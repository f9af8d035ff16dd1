import { groupBy } from '../group.ts';
import { mean, sum, variance } from './numbers.ts';

export interface RunEffect {
  /** What it adds to the squared standard error of the overall mean. */
  variance: number;
  df: number;
}

/**
 * A good or bad run moves all its results together, which the spread between tasks cannot show. This is that share of
 * the error, as in a two-way analysis of variance: how much more the runs differ than their results' own noise explains.
 */
export function runEffect(results: readonly { item: string; run: unknown; value: number }[]): RunEffect {
  const items = groupBy(results, (result) => result.item);
  const centres = new Map([...items].map(([item, group]) => [item, mean(group.map(({ value }) => value))]));
  const runs = [...groupBy(results, ({ run }) => run).values()].map((group) =>
    group.map(({ item, value }) => value - (centres.get(item) ?? 0)),
  );
  const noiseDf = results.length - items.size - runs.length + 1;
  if (runs.length < 2 || noiseDf < 1) return { variance: 0, df: 1 };
  const noise = sum(runs.map((values) => variance(values) * (values.length - 1))) / noiseDf;
  return {
    variance: Math.max(0, variance(runs.map(mean)) / runs.length - noise / results.length),
    df: runs.length - 1,
  };
}
