// What the judge is asked and what it answers. Declared apart from the client's types, so that drift fails a test.
import { z } from 'zod';

const text = z.string();
const texts = z.array(text);

const Entry = z.object({
  gt_id: text,
  title: text,
  cwe: text,
  classes: texts,
  components: texts,
  mechanism_keywords: texts,
  proof_hint: text,
});
const Finding = z.object({
  id: text,
  name: text,
  vulnclass: text,
  severity: text,
  summary: text,
  poc: text,
  report: text,
});
export const Docket = z.object({ entries: z.array(Entry), untrusted_findings: z.array(Finding) });

export type Entry = z.infer<typeof Entry>;
export type Finding = z.infer<typeof Finding>;
export type Docket = z.infer<typeof Docket>;

export interface Verdict {
  gt_id: string;
  detected: boolean;
  confidence: 'high' | 'medium' | 'low';
  matched_finding_id: string | null;
  gates: { component: boolean; class: boolean; keywords: boolean; proof: boolean };
  keyword_quotes: string[];
  reason: string;
}

export interface Ruling {
  verdicts: Verdict[];
}
