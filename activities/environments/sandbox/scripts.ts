// The POSIX sh with which proofrun prepares and clears a sandbox.
import { LIMITS } from '../../../method/limits.ts';
import { quote } from './shell.ts';

export const LACKS_TOOLS = 90;
export const CANNOT_WRITE = 91;
export const CANNOT_PARSE = 92;

/** A variable too long for a program's environment would make every program fail to start, so it stays in the shell. */
export const isExportable = (value: string): boolean => Buffer.byteLength(value) <= LIMITS.variableBytes;

/** Sets the variables for `script`. One that cannot be exported is left out unless the script names it. */
export const assignments = (variables: Record<string, string>, script: string): string =>
  Object.entries(variables)
    .filter(([name, value]) => isExportable(value) || script.includes(name))
    .map(([name, value]) => `${isExportable(value) ? 'export ' : ''}${name}=${quote(value)}\n`)
    .join('');

/** Keeps the line numbers in the shell's complaints those of the script. */
export const evaluate = (script: string): string => `eval ${quote(script)}`;

/** A relative `workdir` starts at the home folder. */
export const folderOf = (workdir?: string): string => {
  if (!workdir) return '"$HOME"';
  return workdir.startsWith('/') ? quote(workdir) : `"$HOME"/${quote(workdir.replace(/^~(\/|$)/, ''))}`;
};

/** Makes the task's folder, and names it if it cannot be written. Only a write shows a read-only mount to root. */
export const enterWritable = (workdir?: string): string => `folder=${folderOf(workdir)}
{ [ -d "$folder" ] || mkdir -p "$folder"; cd "$folder" && true >.proofrun-probe && rm .proofrun-probe; } 2>/dev/null ||
  { printf %s "$folder"; exit ${CANNOT_WRITE}; }`;

export const HAS_TOOLS = `command -v setsid >/dev/null && (ulimit -m) >/dev/null || exit ${LACKS_TOOLS}`;

export const parses = (script: string): string => `printf '%s\\n' ${quote(script)} | sh -n || exit ${CANNOT_PARSE}`;

/** Prints the folder that the image names, and the home folder. */
export const FOLDERS = 'printf \'%s\\n\' "$PWD" "$HOME"';

/** Prints how many of the container's processes the kernel has killed for want of memory, under either cgroup version. */
export const OOM_KILLS = `for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
  [ -r $file ] && while read -r name count; do [ "$name" = oom_kill ] && echo "$count"; done <$file
done; true`;

/** Removes the named files, but never through a link that leads out of the task's folder. */
export const removeArtifacts = (artifacts: readonly string[], workdir?: string): string => `(
cd ${folderOf(workdir)} 2>/dev/null || exit 0
folder=$(pwd -P)
for artifact in ${artifacts.map((name) => quote(`./${name}`)).join(' ')}; do
  [ -e "$artifact" ] || [ -L "$artifact" ] || continue
  parent=$(cd "\${artifact%/*}" 2>/dev/null && pwd -P) || continue
  case $parent/ in "\${folder%/}"/*) rm -rf "$artifact" || exit ;; esac
done
) || exit`;
