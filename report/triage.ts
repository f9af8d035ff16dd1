// Discovery candidates as rows for the terminal.
import { distinct, groupBy } from '../method/group.ts';
import type { Grouping } from '../method/security/candidate-groups.ts';
import type { DiscoveryCandidate } from '../method/security/tally.ts';
import { clipped } from './words.ts';

type Candidate = DiscoveryCandidate & Grouping & { run_id: string; corpus: string };

const PLACE_WIDTH = 40;

const labelOf = ({ triage }: Candidate) => triage?.label ?? 'unverified';

export const candidateRows = (candidates: readonly Candidate[]): string[][] => [
  ['RUN', 'FINDING', 'TRIAGE', 'NAME'],
  ...candidates.map((item) => [
    item.run_id,
    item.id,
    labelOf(item),
    [item.name, item.triage?.note].filter(Boolean).join(': '),
  ]),
];

function countsOf(members: readonly Candidate[]): string[] {
  const labels = [...groupBy(members, labelOf)];
  return [
    String(members.length),
    String(distinct(members.map(({ run_id }) => run_id)).length),
    labels.map(([label, all]) => (labels.length > 1 ? `${all.length} ${label}` : label)).join(', '),
  ];
}

/** The largest group first. One whose findings have several names lists each name below it, since they may be two flaws. */
export function groupRows(candidates: readonly Candidate[]): string[][] {
  const groups = [...groupBy(candidates, ({ group }) => group)].sort(([, x], [, y]) => y.length - x.length);
  const rows = groups.flatMap(([group, members]) => {
    const [{ corpus, place, name }] = members;
    const wordings = [...groupBy(members, ({ wording }) => wording)];
    const row = [group, ...countsOf(members), corpus, clipped(place ?? '', PLACE_WIDTH)];
    if (wordings.length === 1) return [[...row, name]];
    return [
      [...row, `${wordings.length} names:`],
      ...wordings.map(([wording, alike]) => [wording, ...countsOf(alike), '', '', `- ${alike[0].name}`]),
    ];
  });
  return [['GROUP', 'FINDINGS', 'TRIALS', 'TRIAGE', 'CORPUS', 'PLACE', 'NAME'], ...rows];
}
