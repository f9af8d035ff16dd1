// Version 0.1.0 kept a job's state inside the sandbox. A try that it began is taken up from there.
import { round } from '../../../method/stats/numbers.ts';
import type { JobResult } from './jobs.ts';

const prefixOf = (runKey: string) => `/tmp/.proofrun-${runKey}-`;

export const NEVER_STARTED = 94;

/** Waits for the job, and prints its result line and its output. */
export const awaitReleasedJob = (runKey: string, taskIndex: number, name: string): string => `
dir=${prefixOf(runKey)}${taskIndex}.d/${name}
[ -d "$dir" ] || exit ${NEVER_STARTED}
read -r runner <"$dir/runner" || exit
grep -q "PROOFRUN_RUNNER=$dir/" /proc/$runner/environ 2>/dev/null || runner=gone
while [ ! -s "$dir/result" ] && [ -d /proc/$runner ]; do sleep 0.2; done
cat "$dir/result" && tail -c 16000 "$dir/out"`;

/** Undefined when the job was lost. */
export function releasedResult(printed: string): JobResult | undefined {
  const [, exit, began, ended, output = ''] = /^(\d+|late) ([\d.]+) ([\d.]+)$\n?([^]*)/m.exec(printed) ?? [];
  if (!exit) return undefined;
  return { code: exit === 'late' ? null : Number(exit), secs: round(Number(ended) - Number(began), 2), output };
}

/** Ends such jobs, which are known by a variable, and removes their state. */
export const clearReleasedJobs = (runKey: string): string => `for dir in ${prefixOf(runKey)}*; do
  [ -d "$dir" ] || continue
  for round in 1 2 3 4 5; do
    for file in $(grep -l "PROOFRUN_RUNNER=$dir/" /proc/[0-9]*/environ 2>/dev/null); do
      pid=\${file#/proc/}; kill -9 "\${pid%/*}" 2>/dev/null
    done
  done
  rm -rf "$dir"
done`;
