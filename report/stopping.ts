// Why and when the arms of a sweep stopped, and what that saved.
import type { StopReason } from '../method/stats/sequential.ts';
import type { Savings, StopEarlySummary } from '../method/sweep/stop-record.ts';
import { duration } from '../method/wording.ts';
import { type Block, facts, heading, paragraph } from './document.ts';
import { counted } from './measures.ts';

const BECAUSE: Record<StopReason, string> = {
  better: 'it was shown to be better',
  worse: 'it was shown to be worse',
  equivalent: 'any difference was shown to lie within the margin',
  futile: 'the remaining rounds were unlikely to show a difference, which does not mean that there is none',
  cap: 'it had reached the cap without a verdict',
};

export const SEQUENTIAL_KEY =
  'The interval is sequential: it is widened to allow for a look after every round. The first verdict is final, and trials that ended after it do not change it. A sweep that stops early tends to overstate the gap, so quote the interval.';

export const whyItStopped = (stop: StopReason | null, rounds: number, cap: number): string =>
  stop
    ? `stopped after ${rounds} of at most ${cap} rounds, because ${BECAUSE[stop]}`
    : `undecided after ${rounds} of at most ${cap} rounds; a round counts once both arms have measured something alike in it`;

export function savedText({ trials, agent_hours: hours }: Savings): string {
  if (trials === 0) return 'no trial';
  if (hours === null) return `${counted(trials, 'trial')}; their agent-hours are not known`;
  const small = hours < 1 ? ` (${duration(hours * 3600)})` : '';
  return `${counted(trials, 'trial')}, and about ${Number(hours.toPrecision(3))} agent-hours${small} going by those that ran`;
}

export function stoppingBlocks({ cap, arms, saved }: StopEarlySummary): Block[] {
  if (arms.length === 0) return [];
  const reasons = arms.map(
    ({ arm, look }) => [`Arm ${arm}`, whyItStopped(look?.stop ?? null, look?.rounds ?? 0, cap)] as const,
  );
  return [
    heading('Early stopping'),
    facts({ ...Object.fromEntries(reasons), Saved: savedText(saved) }),
    paragraph(SEQUENTIAL_KEY),
  ];
}
