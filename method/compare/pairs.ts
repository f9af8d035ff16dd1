// What two sides have in common. Only that is compared.
import { groupBy } from '../group.ts';
import { isMeasured, itemKey, type Measure, type Sample, samplesOf } from '../sweep/measures.ts';
import type { Side, SideCase } from './side.ts';

export interface CasePair {
  a: SideCase;
  b: SideCase;
}

const corpusOf = (item: SideCase) => item.observations[0]?.stamps.corpus;

/** Cases match by name, or else by a corpus that one case of each side runs. Two lone cases are left to the stamps. */
export function pairCases(a: Side, b: Side): CasePair[] {
  const lone = a.cases.length === 1 && b.cases.length === 1;
  const named = new Map(b.cases.map((item) => [item.name, item]));
  const taken = new Set(a.cases.map((item) => item.name));
  const [corporaA, corporaB] = [groupBy(a.cases, corpusOf), groupBy(b.cases, corpusOf)];
  const sameCorpus = (corpus: string | null | undefined) =>
    corpus && corporaA.get(corpus)?.length === 1 && corporaB.get(corpus)?.length === 1
      ? corporaB.get(corpus)?.find((item) => !taken.has(item.name))
      : undefined;
  return a.cases.flatMap((item) => {
    const other = lone ? b.cases[0] : (named.get(item.name) ?? sameCorpus(corpusOf(item)));
    return other ? [{ a: item, b: other }] : [];
  });
}

export interface Shared {
  a: Sample[];
  b: Sample[];
  /** One sample of each item that only that side measured. */
  onlyA: Sample[];
  onlyB: Sample[];
}

export function sharedSamples(a: Side, b: Side, pairs: readonly CasePair[], measure: Measure): Shared {
  const names = new Map(pairs.map((pair) => [pair.b, pair.a.name]));
  const renamed = b.cases.map((item) => ({ ...item, name: names.get(item) ?? item.name }));
  const measured = (cases: SideCase[]) => samplesOf(cases, measure).filter(isMeasured);
  const [allA, allB] = [measured(a.cases), measured(renamed)];
  const [inA, inB] = [groupBy(allA, itemKey), groupBy(allB, itemKey)];
  const only = (own: typeof inA, other: typeof inA) =>
    [...own].flatMap(([key, [one]]) => (other.has(key) ? [] : [one]));
  return {
    a: allA.filter(({ key }) => inB.has(key)),
    b: allB.filter(({ key }) => inA.has(key)),
    onlyA: only(inA, inB),
    onlyB: only(inB, inA),
  };
}
