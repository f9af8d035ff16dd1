import type { Finding } from '../security/finding.ts';
import type { Entry } from '../security/ground-truth.ts';

/** What one judge call grades. */
export interface Docket {
  entries: readonly Entry[];
  findings: readonly Finding[];
}

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** JSON is the delimiter: no text in a finding can close the string that holds it. */
export function gradingPrompt(instructions: string, { entries, findings }: Docket): Message[] {
  const docket = { entries: entries.map(({ id, ...rest }) => ({ gt_id: id, ...rest })), untrusted_findings: findings };
  return [
    { role: 'system', content: instructions },
    { role: 'user', content: JSON.stringify(docket) },
  ];
}

export const correction = (reply: string, problem: string): Message[] => [
  { role: 'assistant', content: reply || '(empty)' },
  { role: 'user', content: `That reply cannot be used: ${problem}. Answer again, with the whole JSON object only.` },
];
