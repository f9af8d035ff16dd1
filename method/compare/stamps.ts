import { z } from 'zod';
import { distinct, groupBy } from '../group.ts';
import { isOwnMethod } from '../judge/methods.ts';
import { hasResults } from '../sweep/measures.ts';
import type { Observation } from '../sweep/observation.ts';
import type { CasePair } from './pairs.ts';
import { isJudged } from './methods.ts';
import type { SideCase } from './side.ts';

/** These decide what a number means, so two sides must share them. */
const BINDING = [
  'method',
  'corpus',
  'ground_truth_version',
  'ground_truth_hash',
  'target',
  'judge_model',
  'judge_prompt',
];
/** These may be the very thing that is being compared, so a difference is only pointed out. */
const CONDITIONS = ['harness', 'recipe', 'sandbox', 'time_limit', 'command', 'limits', 'network'];

export const stampLabel = (name: string): string => name.replaceAll('_', ' ').replace('ground truth', 'ground-truth');

const difference = z.object({ stamp: z.string(), case: z.string(), a: z.array(z.string()), b: z.array(z.string()) });
export type StampDifference = z.output<typeof difference>;

export const stampCheck = z.object({
  different: z.array(difference).describe('these forbid the comparison, unless it is forced'),
  conditions: z.array(difference).describe('these differ too, and are allowed to'),
  unknown: z.object({ a: z.array(z.string()), b: z.array(z.string()) }),
});
export type StampCheck = z.output<typeof stampCheck>;

type Values = Map<string, { values: string[]; unknown: boolean }>;

type Stamp = readonly [name: string, value: string | null | undefined];

function collect(runs: readonly Observation[], stampsOf: (run: Observation) => Stamp[]): Values {
  const seen = new Map<string, Set<Stamp[1]>>();
  for (const run of runs) {
    for (const [name, value] of stampsOf(run)) seen.set(name, (seen.get(name) ?? new Set<Stamp[1]>()).add(value));
  }
  const known = (all: Set<Stamp[1]>) => [...all].filter((value) => typeof value === 'string').sort();
  return new Map([...seen].map(([name, all]) => [name, { values: known(all), unknown: all.has(null) }]));
}

/** A run that measured nothing is in no number, so its stamps do not matter. */
export const stampValues = (runs: readonly Observation[]): Values =>
  collect(runs.filter(hasResults), (run) => Object.entries(run.stamps));

const taskHashes = (runs: readonly Observation[]): Values =>
  collect(runs, (run) => run.tasks.filter((task) => task.result).map(({ id, hash }) => [id, hash]));

/** The stamps that changed between the runs of one case. */
export function mixedStamps(cases: readonly SideCase[]): string[] {
  const mixed = (values: Values) => [...values].flatMap(([name, seen]) => (seen.values.length > 1 ? [name] : []));
  return distinct(
    cases.flatMap(({ observations }) => [
      ...mixed(stampValues(observations)).map(stampLabel),
      ...mixed(taskHashes(observations)).map((id) => `task ${id}`),
    ]),
  );
}

/** Our methods differ only in judged scores, so the method binds only where both sides have some. */
function bindingFor({ a, b }: CasePair): string[] {
  const runs = [...a.observations, ...b.observations];
  const bothJudged = a.observations.some(isJudged) && b.observations.some(isJudged);
  const methodMatters = bothJudged || !runs.every((run) => isOwnMethod(run.stamps.method));
  return BINDING.filter((name) => methodMatters || name !== 'method');
}

export function checkStamps(pairs: readonly CasePair[]): StampCheck {
  const check: StampCheck = { different: [], conditions: [], unknown: { a: [], b: [] } };
  for (const pair of pairs) {
    const look = (stamp: string, name: string, [a, b]: Values[], into: StampDifference[], unknownAs = stamp) => {
      const [inA, inB] = [a?.get(name), b?.get(name)];
      if (!inA || !inB) return;
      if (into === check.different && inA.unknown) check.unknown.a.push(unknownAs);
      if (into === check.different && inB.unknown) check.unknown.b.push(unknownAs);
      if (inA.values.length && inB.values.length && inA.values.join('\0') !== inB.values.join('\0')) {
        into.push({ stamp, case: pair.a.name, a: inA.values, b: inB.values });
      }
    };
    const stamps = [pair.a, pair.b].map((side) => stampValues(side.observations));
    const tasks = [pair.a, pair.b].map((side) => taskHashes(side.observations));
    for (const name of bindingFor(pair)) look(stampLabel(name), name, stamps, check.different);
    for (const name of CONDITIONS) look(stampLabel(name), name, stamps, check.conditions);
    for (const id of tasks[0]?.keys() ?? []) look(`task ${id}`, id, tasks, check.different, 'task definitions');
  }
  return { ...check, unknown: { a: distinct(check.unknown.a), b: distinct(check.unknown.b) } };
}

/** Each stamp once, with the values of the first case in which it differs. */
export const describeDifferences = (differences: readonly StampDifference[]): string =>
  [...groupBy(differences, (item) => item.stamp)]
    .map(([stamp, [{ a, b }]]) => `${stamp} (${a.join(' and ')} in A, ${b.join(' and ')} in B)`)
    .join('; ');
