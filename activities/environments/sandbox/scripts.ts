// The POSIX sh that proofrun runs inside a sandbox.
import { quote } from './shell.ts';

export const LOST = 90;
const OUTPUT_BYTES = 16_000;

/** A job's descendants inherit its variable, whatever session they move to. */
const STOP = `stop() {
  for round in 1 2 3 4 5; do
    found=$(grep -l "$1" /proc/[0-9]*/environ 2>/dev/null)
    [ -n "$found" ] || break
    for file in $found; do pid=\${file#/proc/}; kill -9 "\${pid%/*}" 2>/dev/null; done
  done
}`;

/** Keeps the time and the limit inside the sandbox, so both hold while no worker is there. */
const RUNNER = `${STOP}
dir=$1
read -r began _ </proc/uptime
PROOFRUN_JOB=$dir/ setsid sh "$dir/script" >"$dir/out" 2>&1 &
job=$!
(trap 'kill $!; wait; exit' TERM; sleep "$2" & wait $! && : >"$dir/late" && kill -9 $job) &
watchdog=$!
wait $job
code=$?
read -r ended _ </proc/uptime
kill $watchdog
if [ -e "$dir/late" ]; then code=late; kill -9 -$job; stop "PROOFRUN_JOB=$dir/"; fi
echo "$code $began $ended" >"$dir/result"`;

/** Starts the job unless its folder shows that it was, waits for it, and prints its result line and its output. */
export const job = (dir: string, script: string, seconds: number): string => `dir=${dir}
if mkdir "$dir" 2>/dev/null; then
  printf %s ${quote(script)} >"$dir/script"
  PROOFRUN_RUNNER=$dir/ setsid sh -c ${quote(RUNNER)} sh "$dir" ${seconds} >/dev/null 2>&1 &
  runner=$!
  echo $runner >"$dir/runner"
else
  read -r runner <"$dir/runner" || exit ${LOST}
  grep -q "PROOFRUN_RUNNER=$dir/" /proc/$runner/environ 2>/dev/null || runner=gone
fi
looks=0
while [ ! -s "$dir/result" ] && [ -d /proc/$runner ]; do
  if [ $((looks += 1)) -lt 50 ]; then sleep 0.01; else sleep 0.2; fi
done
[ -s "$dir/result" ] || exit ${LOST}
cat "$dir/result" && tail -c ${OUTPUT_BYTES} "$dir/out"`;

/** Ends every job whose folder starts with `prefix`. */
export const stopJobs = (prefix: string): string => `${STOP}\nstop "PROOFRUN_RUNNER=${prefix}"`;

export const clearJobs = (prefix: string): string => `${stopJobs(prefix)}\nrm -rf ${prefix}*`;

/** Removes the named files, but never through a link that leads out of the home folder. */
export const removeArtifacts = (artifacts: readonly string[]): string => `home=$(pwd -P)
for artifact in ${artifacts.map((name) => quote(`./${name}`)).join(' ')}; do
  parent=$(cd "\${artifact%/*}" 2>/dev/null && pwd -P) || continue
  case $parent/ in "\${home%/}"/*) rm -rf "$artifact" || exit ;; esac
done`;
