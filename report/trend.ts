import { groupBy } from '../method/group.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { type Block, fold, heading, onPage, paragraph, table } from './document.ts';
import { estimateText, MEASURE_NAMES } from './measures.ts';
import { NOT_MEASURED, range, utc } from './words.ts';

export function trendBlocks({ trend }: SweepResult): Block[] {
  if (trend.length < 2) return [];
  const results = trend.flatMap(({ arms, ...sweep }) => arms.map((arm) => ({ ...sweep, ...arm })));
  const series = [...groupBy(results, (result) => result.name)].map(([arm, all]) => {
    // A line joins only results of one measure: the latest.
    const measure = all.findLast(({ rate }) => rate)?.rate?.measure;
    const points = all.map(({ started_at, rate: main }) => {
      const rate = main?.measure === measure ? main : null;
      return {
        label: utc(started_at),
        text: rate ? estimateText(rate) : NOT_MEASURED,
        value: rate?.value ?? null,
        interval: rate?.interval95 ?? null,
      };
    });
    return { label: measure ? `${arm}: ${MEASURE_NAMES[measure].toLowerCase()}` : arm, points };
  });
  const rows = results.map(({ sweep_id, started_at, name, rate }) => [
    sweep_id,
    utc(started_at),
    name,
    rate ? `${MEASURE_NAMES[rate.measure]} ${estimateText(rate)}` : NOT_MEASURED,
    rate?.interval95 ? range(rate.interval95) : '',
  ]);
  return [
    heading('Trend'),
    onPage([{ kind: 'trend', series }, paragraph("A dot for each of the schedule's sweeps, with its 95% interval.")]),
    fold('Show the numbers', [table(['Sweep', 'Started (UTC)', 'Arm', 'Result', '95% interval'], rows)]),
  ];
}
