// The shells that a keeper holds open, one for each try: an `exec` costs more than most scripts do.
import { wearMark } from '../mark.ts';
import { type Channel, Exec } from './exec.ts';
import type { End, Place } from './order.ts';
import { Output } from './output.ts';

const shells = new Map<string, Exec>();

export function shellFor(place: Place, name?: string): Exec {
  const known = name === undefined ? undefined : shells.get(name);
  if (known?.isOpen) return known;
  const shell = Exec.shell(place);
  shell.send(wearMark(place.mark));
  if (name !== undefined) {
    shells.set(name, shell);
    void shell.ended.then(() => shells.get(name) === shell && shells.delete(name));
  }
  return shell;
}

export const closeShell = (name: string): void => shells.get(name)?.close();

interface Listening {
  channel: Channel;
  secrets: readonly string[];
  onPid?: (pid: number) => void;
}

/** Has the shell run a command, which may give signals. `end` settles with its exit code, or when the shell is lost. */
export function runIn(shell: Exec, command: (output: Output) => string, { channel, secrets, onPid }: Listening) {
  let exited: (end: End) => void;
  const exit = new Promise<End>((resolve) => (exited = resolve));
  const output = new Output(secrets, (signal, value) => {
    if (signal === 'pid') return onPid?.(value);
    shell.listen(channel);
    exited({ how: 'exited', code: value });
  });
  const redirection = channel === 'stdout' ? '2>&1' : '>&2';
  shell.listen(channel, output);
  shell.send(`{ ${command(output)}\n${output.signal('exit', '$?')}; } </dev/null ${redirection}`);
  const lost = shell.ended.then((): End => ({ how: 'broken', complaint: shell.complaint }));
  return { output, end: Promise.race([exit, lost]) };
}
