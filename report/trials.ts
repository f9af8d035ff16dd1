// A sweep's trials, each linked to its own page.
import { groupBy } from '../method/group.ts';
import { folderName } from '../method/run.ts';
import { scoresItsCase } from '../method/sweep/measures.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { reportingOf } from './benchmarks.ts';
import { type Block, type Cell, heading, onPage, paragraph, section } from './document.ts';
import { reasonKey } from './glossary.ts';
import { itemsOf } from './items.ts';
import { endingOf, toneOf, UNMEASURED_HEADING } from './words.ts';

type Trial = SweepResult['trials'][number];
type Attempt = Trial['attempts'][number];

/** Where the sweep's folder holds an attempt's files. */
export const trialFolder = (runId: string): string => `trials/${folderName(runId)}`;

/** An attempt that was refused or terminated has no result. */
const hasPage = ({ outcome, reason }: Attempt) => outcome !== null && reason !== 'refused';

export const trialsWithPages = ({ trials }: SweepResult): string[] =>
  trials.flatMap(({ attempts: all }) => all.filter(hasPage).map(({ run_id }) => run_id));

const pageOf = (attempt: Attempt) => (hasPage(attempt) ? `${trialFolder(attempt.run_id)}/report.html` : undefined);

function trialLink(trial: Trial, sweep: SweepResult): Cell {
  const last = trial.attempts.at(-1);
  const link = last && pageOf(last);
  const cell = (text: string) => ({ text: `#${trial.replicate} · ${text}`, link });
  if (!trial.observation || !scoresItsCase(trial.observation))
    return { ...cell(endingOf(last, sweep)), tone: 'unknown' };
  const items = itemsOf(trial.observation).filter((item) => item.hit !== null);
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
    paragraph(`Each replicate, with ${counts}. Their pages are in the folder "trials", beside this one.`),
  ]);
}

/** Every attempt of each trial that was not simply measured at its first. */
export function attempts(sweep: SweepResult): Block[] {
  const rows = sweep.trials
    .filter((trial) => trial.attempts.some((attempt) => attempt.outcome !== 'measured'))
    .flatMap((trial) =>
      trial.attempts.map((attempt) => [
        { text: attempt.run_id, link: pageOf(attempt) },
        trial.arm,
        trial.case,
        String(trial.replicate),
        attempt.outcome === 'measured' ? 'measured on retry' : endingOf(attempt, sweep),
        attempt.reason_detail ?? '',
      ]),
    );
  const reasons = sweep.trials.flatMap((trial) => [
    ...trial.attempts.map((attempt) => endingOf(attempt, sweep)),
    ...(trial.observation?.tasks ?? []).map((task) => task.reason),
  ]);
  return [
    ...section(UNMEASURED_HEADING, ['Run', 'Arm', 'Case', 'Replicate', 'Ending', 'Detail'], rows),
    ...reasonKey(reasons),
  ];
}
