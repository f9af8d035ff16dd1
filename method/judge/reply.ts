import { z } from 'zod';
import { textOf } from '../security/finding.ts';
import { GATES, perGate, type Verdict, verdict } from '../security/gates.ts';
import { fieldName } from '../input/parse.ts';
import type { JudgeMethod } from './method.ts';
import type { Docket } from './prompt.ts';

// Models write 733 for "733"; left as a number, it would match no finding.
const id = z.union([z.string(), z.int()]).transform(String);

export const strictVerdict = verdict.extend({
  gt_id: id,
  matched_finding_id: id.nullable(),
  gates: z.object(perGate(() => z.boolean())),
  keyword_quotes: z.array(z.string()).default([]),
  reason: z.string().trim().min(1),
});

/**
 * A problem never quotes the reply, since it may end up in a failure message. Where only the keyword quotes are
 * wrong, `verdicts` comes with it, that gate withheld.
 */
export type Reading = { verdicts: Verdict[]; problem?: undefined } | { verdicts?: Verdict[]; problem: string };

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The one JSON value that follows any thinking. Two candidates are no answer: one may be quoted from a finding. */
function answerIn(content: string): unknown {
  const answer = (text: string) => {
    const fenced = [...text.matchAll(/^\s*```(?:json)?\s*\n([^]*?)\n\s*```\s*$/gim)].map((match) => match[1] ?? '');
    const bare = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
    const alone = fenced.length === 1 && !/"verdicts"\s*:/.test(text.replace(fenced[0] ?? '', ''));
    return parseJson(text) ?? parseJson(bare) ?? (alone ? parseJson(fenced[0] ?? '') : undefined);
  };
  // A whole-JSON reply may quote a closing tag inside a string, so it is tried before any tag is looked for.
  const whole = parseJson(content);
  if (whole !== undefined) return whole;
  const thought = /^[^]*<\/think(ing)?>/i;
  if (/<think(ing)?>/i.test(content) && !thought.test(content)) return undefined;
  return answer(content.replace(thought, ''));
}

function inconsistency(
  method: JudgeMethod,
  verdicts: readonly Verdict[],
  { entries, findings }: Docket,
): string | undefined {
  const once = (entryId: string) => verdicts.filter((item) => item.gt_id === entryId).length === 1;
  if (verdicts.length !== entries.length || !entries.every((item) => once(item.id))) {
    return 'it does not hold each entry exactly once';
  }
  const matched = verdicts.filter((item) => item.detected).map((item) => item.matched_finding_id);
  if (!matched.every((findingId) => findings.some((item) => item.id === findingId))) {
    return 'a detected entry does not name a supplied finding';
  }
  if (!method.findingMayProveSeveral && new Set(matched).size < matched.length) {
    return 'one finding is matched to several entries';
  }
  const credited = (item: Verdict) => item.matched_finding_id !== null || GATES.some((gate) => item.gates[gate]);
  if (verdicts.some((item) => !item.detected && credited(item)))
    return 'an undetected entry has a match or a true gate';
  return undefined;
}

function quotesHold(method: JudgeMethod, item: Verdict, { findings }: Docket): boolean {
  const source = findings.find((candidate) => candidate.id === item.matched_finding_id);
  return source !== undefined && method.countQuoted(item.keyword_quotes, textOf(source)) >= 2;
}

const withoutKeywords = (item: Verdict): Verdict => ({
  ...item,
  gates: { ...item.gates, keywords: false },
  reason: `${item.reason} [Keywords gate withheld: the judge's quotes are not in the finding.]`,
});

/** Checks a judge's reply against what it was asked. Broken JSON is never repaired. */
export function readReply(method: JudgeMethod, content: string, docket: Docket): Reading {
  const answer = answerIn(content);
  if (answer === undefined) return { problem: 'it is not one JSON object' };
  const parsed = z.object({ verdicts: z.array(method.writtenVerdict) }).safeParse(answer);
  if (!parsed.success) {
    return { problem: `${fieldName(parsed.error.issues[0]?.path ?? [])} is missing or has the wrong type` };
  }
  const { verdicts } = parsed.data;
  const problem = inconsistency(method, verdicts, docket);
  if (problem) return { problem };

  const unbacked = verdicts.filter((item) => item.gates.keywords && !quotesHold(method, item, docket));
  if (unbacked.length === 0) return { verdicts };
  return {
    verdicts: verdicts.map((item) => (unbacked.includes(item) ? withoutKeywords(item) : item)),
    problem: method.quoteProblem(unbacked.map((item) => item.gt_id)),
  };
}
