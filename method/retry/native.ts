import type { NativeCheckpoints, NativePlan } from '../native/record.ts';
import { agentTimeOf } from '../native/suite.ts';
import type { Run } from '../run.ts';
import { sum } from '../stats/numbers.ts';
import { agentMayBeAtWork, type NoRedo, pick, type Redo } from './redo.ts';

/** The tasks without a result run again. A FAIL or a TIMEOUT is a result. */
export function nativeRedo({ id, plan }: Run<NativePlan>, saved: Partial<NativeCheckpoints>): Redo | NoRedo {
  const { settings, tasks } = plan;
  const open = tasks.filter((_, index) => !saved[`row ${index}`]?.result);
  if (open.length === 0) return { work: null };
  // A fresh container is out of any earlier agent's reach.
  if (!settings.image && saved.hasTurn && !saved.sandboxReleased) throw agentMayBeAtWork(id);

  const measured = [...tasks.keys()].map((index) => `row ${index}` as const).filter((name) => saved[name]?.result);
  const circumstances = {
    ...pick(saved, ['standIn', 'otherFolder']),
    earlierSandbox: saved.earlierSandbox ?? saved.sandbox,
  };
  return {
    work: 'agent',
    tasks: open.map((task) => task.id),
    agentSeconds: sum(open.map((task) => agentTimeOf(settings, task))),
    asksJudge: false,
    carried: measured.length > 0 ? { ...pick(saved, measured), ...circumstances } : {},
    logs: measured.flatMap((name) => saved[name]?.logs ?? []),
  };
}
