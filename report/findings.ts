// What the agent reported and what the judge made of it, which a page unfolds in place.
import { type Finding, isValid, titleOf } from '../method/security/finding.ts';
import type { Verdict } from '../method/security/gates.ts';
import type { ArtexResult } from '../method/security/result.ts';
import { type Block, facts, heading, onPage, paragraph, passage, section, table } from './document.ts';

const findingBlocks = (item: Finding | undefined): Block[] =>
  item
    ? [
        facts({ [`Finding ${item.id}`]: item.name || 'no name', Class: item.vulnclass, Severity: item.severity }),
        ...passage('Summary', item.summary),
        ...passage('Proof of concept', item.poc, { code: true }),
        ...passage('Report', item.report),
      ]
    : [];

const findingOf = ({ findings }: ArtexResult, id: string | null) => findings?.find((item) => item.id === id);

export const verdictBlocks = (run: ArtexResult, verdict: Verdict): Block[] => [
  ...passage(`Judge's reason (${verdict.confidence} confidence)`, verdict.reason.trim() || 'None was given.'),
  ...passage('Keywords that the judge quoted', verdict.keyword_quotes.map((quote) => `“${quote}”`).join(', ')),
  ...findingBlocks(findingOf(run, verdict.matched_finding_id)),
];

export function candidates(run: ArtexResult): Block[] {
  const rows = (run.result.discovery_candidates ?? []).map(({ id, name, triage }) => [
    { text: id, more: findingBlocks(findingOf(run, id)) },
    name,
    triage ? [triage.label.replace('_', ' '), triage.note].filter(Boolean).join(': ') : 'unverified',
  ]);
  if (rows.length === 0) return [];
  return [
    heading(run.verdicts ? 'Discovery candidates' : 'Findings, not graded'),
    table(['Finding', 'Name', 'Triage'], rows),
    ...(run.verdicts
      ? [paragraph('These match no entry. Until they are triaged they are neither true nor false.')]
      : []),
  ];
}

export function invalidFindings({ findings }: ArtexResult): Block {
  const rows = (findings ?? [])
    .filter((item) => !isValid(item))
    .map((item) => [{ text: item.id, more: findingBlocks(item) }, titleOf(item), 'it has no summary and no report']);
  return onPage(section('Invalid findings', ['Finding', 'Name', 'In no rate, because'], rows));
}
