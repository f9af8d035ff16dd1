// What `sweep --dry-run` prints.
import type { SweepSettings } from '../method/sweep/input.ts';
import { FEWEST_RUNS } from '../method/sweep/measures.ts';
import type { Reach } from '../method/sweep/reach.ts';
import type { TrialKey } from '../method/sweep/record.ts';
import { type Document, facts, notice, section } from './document.ts';
import { counted, sweepSize } from './measures.ts';
import { points } from './words.ts';

export interface DryRun {
  trials: TrialKey[];
  concurrency: number;
  worst_case_agent_hours: number;
  visible_gap: Reach | null;
  warnings: string[];
}

function reachText({ replicates, arms, baseline }: SweepSettings, reach: Reach | null): string | false {
  const compares = baseline !== undefined || Object.keys(arms).length > 1;
  if (!reach)
    return (
      compares &&
      `none to count on: ${counted(replicates, 'replicate')} cannot show how runs vary, and ${FEWEST_RUNS} can`
    );
  const { if_results_vary: varying, if_results_are_steady: steady } = reach;
  if (steady === null) return 'none, not even from always to never; raise replicates';
  const ifSteady = `${points(steady)} if every round scores the same`;
  if (varying === null) return `${ifSteady}, and none reliably if results vary`;
  return `about ${points(varying)}, four times in five, if each result is a coin toss (more if whole runs are good or bad); ${ifSteady}`;
}

export function sweepPlanDocument(settings: SweepSettings, cases: number, plan: DryRun): Document {
  const { arms, replicates, stopEarly } = settings;
  const { trials, concurrency, worst_case_agent_hours: hours } = plan;
  const figure = (value: number) => String(Number(value.toPrecision(3)));
  return {
    title: `${stopEarly ? 'At most ' : ''}${counted(trials.length, 'trial')}: ${sweepSize(Object.keys(arms).length, cases, replicates)}`,
    blocks: [
      ...plan.warnings.map(notice),
      facts({
        'Agent-hours at worst': figure(hours),
        'Hours on the clock': `about ${figure(hours / Math.min(concurrency, trials.length))} at worst, ${concurrency} at a time`,
        'Stops early':
          stopEarly &&
          `each arm at its first verdict, with a look after every round from ${FEWEST_RUNS} to ${replicates}`,
        'Gap that it can see': reachText(settings, plan.visible_gap),
      }),
      ...section(
        'Order',
        ['#', 'Arm', 'Case', 'Replicate'],
        trials.map((key, index) => [String(index + 1), key.arm, key.case, String(key.replicate)]),
      ),
    ],
  };
}
