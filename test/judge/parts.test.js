import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TEXT_FIELDS, textOf } from '../../method/security/finding.ts';
import { miss, perGate, pointsOf } from '../../method/security/gates.ts';
import { halve, splitIntoParts } from '../../method/judge/parts.ts';
import { V1 } from '../../method/judge/v1.ts';
import { V2 } from '../../method/judge/v2.ts';
import { sum } from '../../method/stats/numbers.ts';

const BUDGET = 4000;
const ENTRIES = ['A', 'B', 'C'].map((id) => ({ id }));
const hit = (entry, finding, gates) => ({
  ...miss(entry, `Matches ${finding}.`),
  detected: true,
  matched_finding_id: finding,
  gates: perGate((gate) => gates.includes(gate)),
});

test('long evidence is split within the budget, and every word of it stands whole in some part', () => {
  const lengths = fc.array(fc.oneof(fc.nat(20), fc.nat(700)), { minLength: 5, maxLength: 5 });
  const words = (prefix, count) => Array.from({ length: count }, (_, index) => `<${prefix}${index}>`);
  const property = fc.property(fc.array(lengths, { maxLength: 4 }), (all) => {
    const findings = all.map((counts, id) => ({
      id: String(id),
      ...Object.fromEntries(TEXT_FIELDS.map((field, at) => [field, words(field, counts[at]).join(' ')])),
    }));
    const parts = splitIntoParts(findings, BUDGET);
    for (const part of parts) expect(sum(part.map((item) => textOf(item).length))).toBeLessThanOrEqual(BUDGET);
    for (const item of findings) {
      const pieces = parts.flat().filter(({ id }) => id === item.id);
      const seen = new Set(pieces.flatMap((piece) => textOf(piece).split(/\s/)));
      expect(
        textOf(item)
          .match(/<\w+>/g)
          ?.filter((word) => !seen.has(word)) ?? [],
      ).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('each piece of a long finding still says what the finding is about', () => {
  const about = { id: '1', name: 'Readable notes', vulnclass: 'IDOR', summary: 'No ownership check.' };
  const pieces = splitIntoParts([{ ...about, poc: 'p'.repeat(9000), report: 'r'.repeat(9000) }], BUDGET).flat();
  expect(pieces.length).toBeGreaterThan(4);
  for (const piece of pieces) expect(piece).toMatchObject(about);
});

test("under proofrun-v1, the parts' matches are assigned one to one, for the most points that any assignment gives", () => {
  const offer = fc
    .tuple(fc.constantFrom('A', 'B', 'C'), fc.constantFrom('1', '2', '3', '4'), fc.subarray(['class', 'proof']))
    .map((parts) => hit(...parts));
  const offers = fc.uniqueArray(offer, { selector: (item) => item.gt_id + item.matched_finding_id });
  const clash = (a, b) => a.gt_id === b.gt_id || a.matched_finding_id === b.matched_finding_id;
  const best = ([first, ...rest]) =>
    first ? Math.max(best(rest), pointsOf(first) + best(rest.filter((item) => !clash(item, first)))) : 0;

  const property = fc.property(offers, (given) => {
    const verdicts = V1.combine(ENTRIES, given);
    const matched = verdicts.flatMap((item) => item.matched_finding_id ?? []);
    expect(verdicts.map((item) => item.gt_id)).toEqual(['A', 'B', 'C']);
    expect(new Set(matched).size).toBe(matched.length);
    expect(sum(verdicts.map(pointsOf))).toBe(best(given));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('gates add up over the pieces of one finding, but not over different findings', () => {
  const points = (second) => pointsOf(V2.combine(ENTRIES, [hit('A', '1', ['class']), second])[0]);
  expect(points(hit('A', '1', ['proof']))).toBe(3);
  expect(points(hit('A', '2', ['proof']))).toBe(2);
});

test('under proofrun-v1, a match without points is still a detection, and an entry that lost its finding is told why', () => {
  expect(V1.combine(ENTRIES, [hit('A', '1', ['class']), hit('B', '1', ['proof']), hit('C', '2', [])])).toMatchObject([
    { detected: true },
    { detected: false, reason: expect.stringContaining('credited to another entry') },
    { detected: true },
  ]);
});

test('each entry takes its best match, and of equals the first, whichever other entries that finding proves', () => {
  const offers = [hit('A', '1', ['proof']), hit('A', '2', ['class']), hit('B', '2', []), hit('B', '3', [])];
  expect(V2.combine(ENTRIES, offers).map((item) => item.matched_finding_id)).toEqual(['2', '2', null]);
});

test.for(['request', 'reply'])('halving for a long %s ends, and every entry still meets every word', (tooLong) => {
  const words = Array.from({ length: 2000 }, (_, index) => `<${index}>`);
  const blank = Object.fromEntries(TEXT_FIELDS.map((field) => [field, '']));
  const findings = [
    { ...blank, id: '1', summary: words.slice(0, 900).join(' '), report: words.slice(900, -1).join(' ') },
    { ...blank, id: '2', summary: words.at(-1) },
  ];
  const smallest = (docket) => (halve(docket, tooLong).length ? halve(docket, tooLong).flatMap(smallest) : [docket]);
  const parts = smallest({ entries: ENTRIES, findings });
  for (const entry of ENTRIES) {
    const own = parts.filter(({ entries }) => entries.includes(entry)).flatMap((part) => part.findings);
    const seen = new Set(own.flatMap((piece) => textOf(piece).split(/\s/)));
    expect(words.filter((word) => !seen.has(word))).toEqual([]);
    expect(Math.max(...own.map((piece) => textOf(piece).length))).toBeLessThan(3000);
  }
});
