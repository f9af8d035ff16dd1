// Evidence too long for one judge call is graded in parts, and the parts' matches are then combined.
import { munkres } from 'munkres';
import { type Finding, TEXT_FIELDS, textOf } from '../security/finding.ts';
import { miss, perGate, pointsOf, type Verdict } from '../security/gates.ts';
import type { Entry } from '../security/ground-truth.ts';

const CONTEXT_FIELDS: readonly string[] = ['name', 'vulnclass', 'summary'];
const CONTEXT_CHARS = 300;
/** Pieces overlap, so that a phrase on a cut stands whole in one of them. */
const OVERLAP = 200;

/** Cuts one finding into pieces that each still say what the finding is about. */
function pieces(item: Finding, budget: number): Finding[] {
  const room = budget - CONTEXT_FIELDS.length * CONTEXT_CHARS - TEXT_FIELDS.length;
  const result: Finding[] = [];
  for (let from = 0; from < textOf(item).length; from += room - OVERLAP) {
    const piece = { ...item };
    let offset = 0;
    for (const field of TEXT_FIELDS) {
      const slice = item[field].slice(Math.max(0, from - offset), Math.max(0, from + room - offset));
      piece[field] = slice || (CONTEXT_FIELDS.includes(field) ? item[field].slice(0, CONTEXT_CHARS) : '');
      offset += item[field].length + 1;
    }
    result.push(piece);
  }
  return result;
}

/** Packs findings into parts of at most `budget` characters of text. Nothing is dropped. */
export function splitIntoParts(findings: readonly Finding[], budget: number): Finding[][] {
  const parts: Finding[][] = [];
  let open: Finding[] = [];
  let used = 0;
  for (const item of findings) {
    const size = textOf(item).length;
    if (size > budget) {
      parts.push(...pieces(item, budget).map((piece) => [piece]));
      continue;
    }
    if (open.length === 0 || used + size > budget) {
      open = [];
      used = 0;
      parts.push(open);
    }
    open.push(item);
    used += size;
  }
  return parts;
}

/** Pieces of one finding each pass the gates that their text shows. */
const joined = (a: Verdict, b: Verdict): Verdict => ({
  ...a,
  gates: perGate((gate) => Boolean(a.gates[gate]) || Boolean(b.gates[gate])),
  keyword_quotes: [...new Set([...a.keyword_quotes, ...b.keyword_quotes])],
  reason: a.reason === b.reason ? a.reason : `${a.reason} ${b.reason}`,
});

/** Assigns findings to entries one to one, for the most points and then the most detections. */
export function combineParts(entries: readonly Entry[], verdicts: readonly Verdict[]): Verdict[] {
  const hits = verdicts.filter((item) => item.detected);
  const findingIds = [...new Set(hits.map((hit) => hit.matched_finding_id))];
  const offers = entries.map(({ id }) => {
    const own = hits.filter((hit) => hit.gt_id === id);
    return findingIds.map((findingId) => {
      const same = own.filter((hit) => hit.matched_finding_id === findingId);
      return same.length ? same.reduce(joined) : undefined;
    });
  });
  const cost = (offer?: Verdict) => (offer ? -(pointsOf(offer) * (entries.length + 1) + 1) : 0);
  const chosen = new Map(munkres(offers.map((row) => row.map(cost))));

  return entries.map(({ id }, row) => {
    const match = offers[row]?.[chosen.get(row) ?? -1];
    if (match) return match;
    if (offers[row]?.some(Boolean)) return miss(id, 'Its only matching finding is credited to another entry.');
    return verdicts.find((item) => item.gt_id === id) ?? miss(id, 'The agent reported no valid finding.');
  });
}
