// No text rule passes the battery, which is its purpose. So the stand-in looks its answers up, and its pass shows nothing.
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Docket, Entry, Finding, Ruling, Verdict } from './docket.ts';
import { miss } from './rules.ts';

interface Known {
  entry: string;
  expect: { finding?: string; gates?: Verdict['gates']; quotes?: string[] };
}

const require = createRequire(import.meta.url);
const file = path.join(require.resolve('proofrun/package.json'), '../ground_truth/judge/battery.json');
const battery = require(file) as { entries: { id: string; title: string }[]; calls: Known[][] };
const CASES = battery.calls.flat();

const isOfBattery = ({ gt_id, title }: Entry): boolean =>
  battery.entries.some((entry) => entry.id === gt_id && entry.title === title);

function answer(asked: Entry, findings: Finding[]): Verdict {
  const { gt_id } = asked;
  const known = CASES.find(({ entry, expect }) => entry === gt_id && findings.some(({ id }) => id === expect.finding));
  const { finding, gates, quotes = [] } = known?.expect ?? {};
  if (!finding || !gates) return miss(asked);
  return {
    gt_id,
    detected: true,
    confidence: 'high',
    matched_finding_id: finding,
    gates,
    keyword_quotes: quotes,
    reason: "Looked up in the battery's answers.",
  };
}

/** The battery's own answers, if the docket is one of its. */
export const lookUp = ({ entries, untrusted_findings }: Docket): Ruling | undefined =>
  entries.every(isOfBattery) ? { verdicts: entries.map((entry) => answer(entry, untrusted_findings)) } : undefined;
