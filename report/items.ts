// Any result as runs and their flags, entries and tasks, for the formats that programs read.
import { GATES, type Verdict, worth } from '../method/security/gates.ts';
import type { ArtexResult } from '../method/security/result.ts';
import type { NativeResult } from '../method/native/result.ts';
import type { Result } from '../method/result.ts';
import { type Observation, observe } from '../method/sweep/observation.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import type { Outcome, Reason } from '../method/vocabulary.ts';

export interface Item {
  /** `run` stands in for the items of a run that has none, so that no trial goes missing. */
  kind: 'flag' | 'entry' | 'task' | 'run';
  id: string;
  /** Captured, detected or passed. Null when it was not measured. */
  hit: boolean | null;
  gates?: Verdict['gates'] | null;
  points?: number | null;
  task?: Observation['tasks'][number];
  /** The judge's reason, or the check's output. A sweep's result does not hold them. */
  detail?: string | null;
}

export interface FlatRun {
  trial?: { sweep: string; arm: string; replicate: number };
  id?: string;
  case: string;
  subject?: string | null;
  demo: boolean;
  outcome: Outcome | null;
  reason: Reason | null;
  detail: string | null;
  seconds?: number | null;
  items: Item[];
}

export const itemsOf = ({ flag, entries, tasks }: Observation): Item[] => [
  ...(flag ? [{ kind: 'flag', id: 'flag', hit: flag.captured } as const] : []),
  ...entries.map(({ id, detected, gates }): Item => {
    const points = detected ? worth(GATES.filter((gate) => gates?.[gate])) : 0;
    return { kind: 'entry', id, hit: detected, gates, points: detected === null ? null : points };
  }),
  ...tasks.map((task): Item => ({ kind: 'task', id: task.id, hit: task.result && task.result === 'PASS', task })),
];

const orRun = (items: Item[]): Item[] => (items.length ? items : [{ kind: 'run', id: 'run', hit: null }]);

function detailOf(result: ArtexResult | NativeResult, { kind, id }: Item) {
  if (result.kind === 'artex') return kind === 'entry' ? result.verdicts?.find((it) => it.gt_id === id)?.reason : null;
  const row = result.rows.find((it) => it.id === id);
  return row?.reason_detail ?? row?.verify_out;
}

function ofRun(result: ArtexResult | NativeResult): FlatRun {
  const observation = observe(result);
  const { run_id, demo, outcome, reason, seconds, stamps } = observation;
  return {
    ...{ id: run_id, case: stamps.corpus ?? '', subject: stamps.subject, demo, outcome, reason, seconds },
    detail: result.reason_detail,
    items: orRun(itemsOf(observation).map((item) => ({ ...item, detail: detailOf(result, item) }))),
  };
}

const ofSweep = (sweep: SweepResult): FlatRun[] =>
  sweep.trials.map(({ arm, replicate, case: name, attempts, observation }) => {
    const last = attempts.at(-1);
    return {
      trial: { sweep: sweep.run_id, arm, replicate },
      id: last?.run_id,
      case: name,
      subject: observation?.stamps.subject,
      demo: observation?.demo ?? sweep.demo,
      outcome: last?.outcome ?? null,
      reason: last?.reason ?? null,
      detail: last?.reason_detail ?? null,
      seconds: observation?.seconds,
      items: orRun(observation ? itemsOf(observation) : []),
    };
  });

export const flatten = (result: Result): FlatRun[] => (result.kind === 'sweep' ? ofSweep(result) : [ofRun(result)]);

/** Why an item was not measured. A task has a reason of its own. */
export const reasonOf = (run: FlatRun, { hit, task }: Item): Reason | null =>
  hit === null ? (task?.reason ?? run.reason) : null;
