import type { NativePlan, SandboxSource } from '../../method/native/record.ts';
import { filePath } from '../../method/native/rows.ts';
import type { Task } from '../../method/native/suite.ts';
import type { Run } from '../../method/run.ts';
import type { Dependencies } from '../dependencies.ts';

/** One task of one run. */
export interface Assignment {
  deps: Dependencies;
  run: Run<NativePlan>;
  source: SandboxSource;
  task: Task;
  index: number;
}

export const fileKeeper =
  ({ deps, run, task }: Assignment, restarts: number) =>
  (name: string, content: string | Buffer) =>
    deps.store.logs.keep(run.id, filePath(task, restarts, name), Buffer.from(content));
