// Evidence too long for one judge call is graded in parts, and the parts' matches are then combined.
import { groupBy } from '../group.ts';
import { type Finding, TEXT_FIELDS, textOf } from '../security/finding.ts';
import { miss, perGate, type Verdict } from '../security/gates.ts';
import type { Entry } from '../security/ground-truth.ts';
import type { Docket } from './prompt.ts';

const CONTEXT_FIELDS: readonly string[] = ['name', 'vulnclass', 'summary'];
const CONTEXT_CHARS = 300;
/** Pieces overlap, so that a phrase on a cut stands whole in one of them. */
const OVERLAP = 200;
/** What each piece repeats of its finding, at most. */
const CONTEXT_ROOM = CONTEXT_FIELDS.length * CONTEXT_CHARS + TEXT_FIELDS.length;
/** The halves of a shorter finding would be mostly what they repeat. */
const SHORTEST_TO_HALVE = 3000;

/** Cuts one finding into pieces that each still say what the finding is about. */
function pieces(item: Finding, budget: number): Finding[] {
  const room = budget - CONTEXT_ROOM;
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

/** Runs of at most `size` items. */
function batches<T>(items: readonly T[], size: number): T[][] {
  const result: T[][] = [];
  for (let from = 0; from < items.length; from += size) result.push(items.slice(from, from + size));
  return result;
}

/** Dockets in which every entry meets every finding. */
export const docketsOf = ({ entries, findings }: Docket, entriesPerCall: number, budget: number): Docket[] =>
  splitIntoParts(findings, budget).flatMap((part) =>
    batches(entries, entriesPerCall).map((batch) => ({ entries: batch, findings: part })),
  );

export const sizeOf = (value: object): number => JSON.stringify(value).length;

const halves = <T>(items: readonly T[]): T[][] => (items.length > 1 ? batches(items, Math.ceil(items.length / 2)) : []);

function halveFindings(findings: readonly Finding[]): Finding[][] {
  const [only, second] = findings;
  if (!only || second) return halves(findings);
  const { length } = textOf(only);
  if (length < SHORTEST_TO_HALVE) return [];
  return pieces(only, Math.ceil(length / 2) + OVERLAP + CONTEXT_ROOM).map((piece) => [piece]);
}

/** Two smaller dockets that cover this one, or none if it cannot be made smaller. */
export function halve({ entries, findings }: Docket, tooLong: 'request' | 'reply'): Docket[] {
  const byEntries = halves(entries).map((half) => ({ entries: half, findings }));
  const byFindings = halveFindings(findings).map((half) => ({ entries, findings: half }));
  // A reply grows with the entries, and a request with whichever is larger.
  const entriesFirst = tooLong === 'reply' || sizeOf(entries) > sizeOf(findings);
  const [better, other] = entriesFirst ? [byEntries, byFindings] : [byFindings, byEntries];
  return better.length > 0 ? better : other;
}

/** Pieces of one finding each pass the gates that their text shows. */
const joined = (a: Verdict, b: Verdict): Verdict => ({
  ...a,
  gates: perGate((gate) => Boolean(a.gates[gate]) || Boolean(b.gates[gate])),
  keyword_quotes: [...new Set([...a.keyword_quotes, ...b.keyword_quotes])],
  reason: a.reason === b.reason ? a.reason : `${a.reason} ${b.reason}`,
});

/** An entry's matches over all the parts, one for each finding. */
export function matchesOf({ id }: Entry, verdicts: readonly Verdict[]): Verdict[] {
  const hits = verdicts.filter((item) => item.gt_id === id && item.detected);
  return [...groupBy(hits, (hit) => hit.matched_finding_id).values()].map((same) => same.reduce(joined));
}

/** The verdict on an entry that no part matched. */
export const missOf = ({ id }: Entry, verdicts: readonly Verdict[]): Verdict =>
  verdicts.find((item) => item.gt_id === id) ?? miss(id, 'The agent reported no valid finding.');
