// The calls to tmux. The process's environment picks the server, as it does in the user's shell.
import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import { Outage } from '../../../method/errors.ts';
import { excused } from '../../../method/fault.ts';

export interface Pane {
  /** The same however the target was spelt. */
  identity: string;
  /** The visible text; scrollback holds stale frames. */
  capture(): Promise<string>;
  type(text: string): Promise<void>;
  press(key: 'Enter' | 'BSpace', times?: number): Promise<void>;
}

const TMUX_SECONDS = 30;

/** Without `=`, tmux settles for any session or window whose name begins the same. Ids are exact already. */
function exactTarget(target: string): string {
  if (/^[%@]\d/.test(target)) return target;
  const [session = '', ...window] = target.split(':');
  return [session, window.join(':')].map((name) => (/^($|[=.]|[$@]\d)/.test(name) ? name : `=${name}`)).join(':');
}

/** Holds on to the pane that `target` names now, so that keys do not follow the user's focus to another. */
export async function openPane(target: string): Promise<Pane> {
  const unavailable = (message: string) => excused('missing_agent', message);

  async function tmux(args: string[], input = ''): Promise<string> {
    // Without -u, a process with no UTF-8 locale may be given "_" for each box character.
    const result = await execa('tmux', ['-u', ...args], { input, reject: false, timeout: TMUX_SECONDS * 1000 });
    if (!result.failed) return result.stdout;
    if (result.code === 'ENOENT') throw unavailable('tmux is not on the PATH; install it or choose another --subject.');
    if (result.exitCode === undefined) throw new Outage('tmux did not answer');
    throw unavailable(`tmux has no window "${target}"; start hack-house there, or name its window with --target.`);
  }

  /** display-message alone would answer for some other pane when this one is missing. */
  async function read(pane: string, format: string) {
    const output = await tmux(['capture-pane', '-p', '-t', pane, ';', 'display-message', '-p', '-t', pane, format]);
    const end = output.lastIndexOf('\n');
    return { text: output.slice(0, end), value: output.slice(end + 1) };
  }

  const { value: address } = await read(exactTarget(target), '#{pane_id} #{socket_path}');
  const id = address.slice(0, address.indexOf(' '));
  return {
    identity: `tmux ${address}`,
    async capture() {
      const { text, value: dead } = await read(id, '#{pane_dead}');
      return dead === '1' ? '' : text;
    },
    async type(text) {
      // By way of stdin, since tmux parses its arguments (a trailing ";", a leading "-") and limits their length.
      const buffer = `proofrun-${randomUUID()}`;
      await tmux(['load-buffer', '-b', buffer, '-', ';', 'paste-buffer', '-d', '-b', buffer, '-t', id], text);
    },
    async press(key, times = 1) {
      // A pane that the user has scrolled is in copy mode, which would take the keys for itself.
      await tmux(['copy-mode', '-q', '-t', id, ';', 'send-keys', '-t', id, '-N', String(times), key]);
    },
  };
}
