// Tells a run's processes from the others in a container.
//
// A process can leave its session and empty its environment, but it cannot raise a hard limit. So a run's processes
// get a hard limit on their resident set, which Linux has long ignored: a petabyte, plus the time at which the run
// began. A process is the run's if it has that mark, or has lowered it and is younger than the run.

const PETABYTE_IN_KB = 2 ** 40;

/** Prints the time in the unit that /proc uses for a process's start. */
export const NOW = 'read -r stat </proc/self/stat; set -- ${stat##*) }; echo "${20}"';

/** `began` is what NOW printed, or 0 in a container that only this run uses. */
export const wearMark = (began: number): string => `ulimit -m ${PETABYTE_IN_KB + began} || exit`;

/** Only built-in commands, so it works when the agent has deleted the programs or used up the processes. */
const isMarked = (began: number): string => `is_marked() {
  { read -r stat </proc/$1/stat; } 2>/dev/null || return 1
  set -- "$1" \${stat##*) }
  [ "$2" != Z ] || [ "\${19}" -gt 1 ] || return 1
  limit=unlimited
  { while read -r _ what _ _ limit _; do [ "$what" != resident ] || break; done </proc/$1/limits; } 2>/dev/null
  case $limit in '' | *[!0-9]*) return 1 ;; esac
  mark=${(PETABYTE_IN_KB + began) * 1024}
  [ "$limit" = $mark ] || { [ "$limit" -lt $mark ] && [ "\${21}" -ge ${began} ]; }
}`;

/**
 * Ends every marked process but the shell that runs this and one subshell of it.
 * Each is stopped first, so that none can replace another.
 */
export const endMarked = (began: number): string => `${isMarked(began)}
read -r self _ </proc/self/stat
rounds=0
while found=; do
  for pid in /proc/[0-9]*; do
    pid=\${pid#/proc/}
    case $pid in 1 | $$ | "$self") continue ;; esac
    is_marked "$pid" || continue
    kill -STOP "$pid" 2>/dev/null
    found="$found $pid"
  done
  [ -n "$found" ] || break
  kill -KILL $found 2>/dev/null
  [ $rounds -lt 20 ] || sleep 0.05 2>/dev/null
  [ $((rounds += 1)) -lt 200 ] || { echo 'Some processes cannot be ended.'; exit 1; }
done`;

export const WAS_GONE = 93;

/** Waits for a marked process to end. */
export const awaitMarked = (began: number, pid: number): string => `${isMarked(began)}
is_marked ${pid} || exit ${WAS_GONE}
while is_marked ${pid}; do sleep 0.2 2>/dev/null; done; true`;
