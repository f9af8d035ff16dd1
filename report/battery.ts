import type { BatteryResult, CaseResult } from '../method/judge/battery.ts';
import { textOf } from '../method/security/finding.ts';
import { type Block, facts, heading, table } from './document.ts';
import { mark } from './words.ts';

function mistakeBlocks({ name, verdict, mistake }: CaseResult): Block[] {
  if (!mistake) return [];
  const findings = mistake.findings.map((item) => {
    const lines = textOf(item).split('\n').filter(Boolean);
    return [`Finding ${item.id}`, lines.join(' / ')] as const;
  });
  return [
    heading(`Failed: ${name}`),
    facts({
      Entry: mistake.entry,
      ...Object.fromEntries(findings),
      "Judge's answer": mistake.answer,
      "Judge's reason": verdict?.reason,
      'Right answer': mistake.right_answer,
      Why: mistake.why,
    }),
  ];
}

/** Every case in a line, and then each failed one in full. */
export const batteryBlocks = ({ cases }: BatteryResult): Block[] => [
  table(
    ['Case', 'Passed', "Judge's reason"],
    cases.map((item) => [item.name, mark(item.passed), item.verdict?.reason ?? 'no usable reply']),
  ),
  ...cases.flatMap(mistakeBlocks),
];
