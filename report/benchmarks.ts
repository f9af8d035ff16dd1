// Where the benchmarks differ in their reports.
import type { ResultOf } from '../method/benchmarks.ts';
import type { Benchmark } from '../method/run.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { artexDocument, artexHeadline } from './artex.ts';
import type { Document } from './document.ts';
import { nativeDocument, nativeHeadline } from './native.ts';

interface Reporting<Name extends Benchmark> {
  document(result: ResultOf<Name>): Document;
  headline(result: ResultOf<Name>): string;
  /** The grader's own words on one flag, entry or task. */
  detail(result: ResultOf<Name>, item: { kind: string; id: string }): string | null | undefined;
  sweepTitle: string;
  /** Finishes "Each replicate, with ...". */
  trialCounts: string;
  /** The stamps of a sweep that only this benchmark has. */
  sweepFacts(sweep: SweepResult): Record<string, string>;
}

const REPORTING: { [Name in Benchmark]: Reporting<Name> } = {
  artex: {
    document: artexDocument,
    headline: artexHeadline,
    detail: ({ verdicts }, { kind, id }) => (kind === 'entry' ? verdicts?.find((it) => it.gt_id === id)?.reason : null),
    sweepTitle: 'ARTEX sweep',
    trialCounts: 'its flag or the entries that it detected',
    sweepFacts: ({ purge_subject }) => ({
      purgeSubject: purge_subject
        ? "on: each trial's task, company and assets were to be deleted from ARTEX; its traffic stays"
        : 'off: trials on one ARTEX server may have seen what earlier ones left there',
    }),
  },
  native: {
    document: nativeDocument,
    headline: nativeHeadline,
    detail({ rows }, { id }) {
      const row = rows.find((it) => it.id === id);
      return row?.reason_detail ?? row?.verify_out;
    },
    sweepTitle: 'Native sweep',
    trialCounts: 'the tasks that it passed',
    sweepFacts: () => ({}),
  },
};

export const reportingOf = <Name extends Benchmark>(name: Name): Reporting<Name> => REPORTING[name];
