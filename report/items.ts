// Any result as runs and their flags, entries and tasks, for the formats that programs read.
import { observe, type ResultOf } from '../method/benchmarks.ts';
import { detectionMark, flagMark, isHit, taskMark } from '../method/marks.ts';
import type { Result } from '../method/result.ts';
import { GATES, type Verdict, worth } from '../method/security/gates.ts';
import type { Observation } from '../method/sweep/observation.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import type { Outcome, Reason } from '../method/vocabulary.ts';
import { reportingOf } from './benchmarks.ts';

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
  ...(flag ? [{ kind: 'flag', id: 'flag', hit: isHit(flagMark(flag)) } as const] : []),
  ...entries.map((entry): Item => {
    const { id, detected, gates } = entry;
    const points = detected ? worth(GATES.filter((gate) => gates?.[gate])) : 0;
    return { kind: 'entry', id, hit: isHit(detectionMark(entry)), gates, points: detected === null ? null : points };
  }),
  ...tasks.map((task): Item => ({ kind: 'task', id: task.id, hit: isHit(taskMark(task)), task })),
];

const orRun = (items: Item[]): Item[] => (items.length ? items : [{ kind: 'run', id: 'run', hit: null }]);

function ofRun(result: ResultOf): FlatRun {
  const observation = observe(result);
  const { run_id, demo, outcome, reason, seconds, stamps } = observation;
  return {
    ...{ id: run_id, case: stamps.corpus ?? '', subject: stamps.subject, demo, outcome, reason, seconds },
    detail: result.reason_detail,
    items: orRun(
      itemsOf(observation).map((item) => ({ ...item, detail: reportingOf(result.kind).detail(result, item) })),
    ),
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
