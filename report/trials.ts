// A sweep's trials, each linked to its own page.
import { groupBy } from '../method/group.ts';
import { folderName } from '../method/run.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { reportingOf } from './benchmarks.ts';
import { type Block, type Cell, heading, onPage, paragraph, section } from './document.ts';
import { itemsOf } from './items.ts';
import { endingOf, toneOf, UNMEASURED_HEADING } from './words.ts';

type Trial = SweepResult['trials'][number];

/** From the sweep's folder. An attempt that was refused or terminated wrote no page. */
function pageOf({ observation }: Trial, { run_id, outcome, reason }: Trial['attempts'][number]): string | undefined {
  const group = observation && reportingOf(observation.kind).folderGroup(observation);
  if (!group || !outcome || reason === 'refused') return undefined;
  return `../../${folderName(group)}/${folderName(run_id)}/report.html`;
}

function trialLink(trial: Trial, sweep: SweepResult): Cell {
  const last = trial.attempts.at(-1);
  const link = last && pageOf(trial, last);
  const cell = (text: string) => ({ text: `#${trial.replicate} · ${text}`, link });
  if (trial.observation?.outcome !== 'measured') return { ...cell(endingOf(last, sweep)), tone: 'unknown' };
  const items = itemsOf(trial.observation);
  const flag = items.find((item) => item.kind === 'flag');
  if (flag) return { ...cell(flag.hit ? '✓ flag' : '✗ no flag'), tone: flag.hit ? 'good' : 'bad' };
  const hits = items.filter((item) => item.hit).length;
  return { ...cell(`${hits}/${items.length}`), tone: toneOf(hits, items.length) };
}

export function trialLinks(sweep: SweepResult): Block {
  const name = (trial: Trial) => (sweep.cases.length > 1 ? `${trial.arm}, ${trial.case}` : trial.arm);
  const groups = [...groupBy(sweep.trials, name)].map(([label, trials]) => ({
    label,
    links: trials.toSorted((a, b) => a.replicate - b.replicate).map((trial) => trialLink(trial, sweep)),
  }));
  const counts = reportingOf(sweep.benchmark).trialCounts;
  return onPage([
    heading('Each trial'),
    { kind: 'links', groups },
    paragraph(`Each replicate, with ${counts}. The links work while this page lies in the sweep's result folder.`),
  ]);
}

/** Every attempt of each trial that was not simply measured at its first. */
export function attempts(sweep: SweepResult): Block[] {
  const rows = sweep.trials
    .filter((trial) => trial.attempts.some((attempt) => attempt.outcome !== 'measured'))
    .flatMap((trial) =>
      trial.attempts.map((attempt) => [
        { text: attempt.run_id, link: pageOf(trial, attempt) },
        trial.arm,
        trial.case,
        String(trial.replicate),
        attempt.outcome === 'measured' ? 'measured on retry' : endingOf(attempt, sweep),
        attempt.reason_detail ?? '',
      ]),
    );
  return section(UNMEASURED_HEADING, ['Run', 'Arm', 'Case', 'Replicate', 'Ending', 'Detail'], rows);
}
