// Carries out one order. The clock and the limit are here, outside the container, where the agent cannot reach them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { awaitMarked, endMarked, WAS_GONE, wearMark } from '../mark.ts';
import { quote } from '../shell.ts';
import { Exec } from './exec.ts';
import type { Action, End, Order, Outcome, Place, Started } from './order.ts';
import { Output } from './output.ts';
import { runIn, shellFor } from './shells.ts';

const CHORE_SECONDS = 30;

/** An action under way. */
interface Running {
  end: Promise<End>;
  output?: Output;
  /** Lets go of its `exec`, when it has run out of time. */
  abandon: () => void;
}

function chore(place: Place, script: string, secrets: readonly string[] = [], name?: string): Running {
  const shell = shellFor(place, name);
  const { end, output } = runIn(shell, () => `(${script}\n)`, { channel: 'stderr', secrets });
  if (name === undefined) void end.then(() => shell.close());
  return { end, output, abandon: () => shell.close() };
}

function follow(place: Place, pid: number): Running {
  let current: Running | undefined;
  let abandoned = false;
  async function untilEnded(): Promise<End> {
    for (let seen = false; !abandoned; seen = true) {
      const shell = shellFor(place);
      let watching = false;
      const watch = (output: Output) => `${output.signal('pid', '$$')}; (${awaitMarked(place.mark, pid)})`;
      const { end } = runIn(shell, watch, { channel: 'stdout', secrets: [], onPid: () => (watching = true) });
      current = { end, abandon: () => shell.close() };
      const ended = await end.finally(current.abandon);
      if (ended.how === 'exited' && ended.code === 0) return { how: 'unheard' };
      if (ended.how === 'exited' && ended.code === WAS_GONE) return { how: seen ? 'unheard' : 'gone' };
      // A watcher that the agent killed is replaced. One that could not start is the worker's to explain.
      if (ended.how === 'broken' && !(watching as boolean)) return ended;
    }
    return { how: 'late' };
  }
  const abandon = () => {
    abandoned = true;
    current?.abandon();
  };
  return { end: untilEnded(), abandon };
}

function job({ place, secrets }: Order, action: Action & { kind: 'job' }, report: (pid: number) => void): Running {
  const shell = shellFor(place, action.shell);
  let pid: number | undefined;
  let abandon = () => shell.close();
  // In the foreground and in a session of its own, it has the signals and the process group of a typed command.
  const command = (output: Output) =>
    `printf %s ${quote(`${output.signal('pid', '$$')}; eval ${quote(action.script)} </dev/null; exit\n`)} | setsid sh`;
  const { end, output } = runIn(shell, command, {
    // What a setup's server prints must not turn up among the agent's words.
    channel: action.byAgent ? 'stdout' : 'stderr',
    secrets,
    onPid: (announced) => report((pid ??= announced)),
  });
  const afterShell = async (ended: End): Promise<End> => {
    if (ended.how !== 'broken' || pid === undefined) return ended;
    // Killing our shell does not stop the agent's clock.
    const following = follow(place, pid);
    abandon = following.abandon;
    const followed = await following.end;
    return followed.how === 'gone' ? { how: 'unheard' } : followed;
  };
  return { end: end.then(afterShell), output, abandon: () => abandon() };
}

/** The exit code stands only when the engine and the script's own shell agree: neither can pass a check alone. */
function check({ place, secrets }: Order, script: string, onPid: (pid: number) => void): Running {
  let shellsCode: number | undefined;
  const output = new Output(secrets, (signal, value) => (signal === 'pid' ? onPid(value) : (shellsCode = value)));
  const exec = Exec.sealed(
    place,
    `${wearMark(place.mark)}; trap : INT TERM; ${output.signal('pid', '$$')}
{ (eval ${quote(script)}); } </dev/null 2>&1; code=$?; ${output.signal('exit', '$code')}; exit $code`,
  );
  exec.listen('stdout', output);
  const end = exec.ended.then((code): End => {
    if (code === shellsCode) return { how: 'exited', code };
    return { how: 'broken', complaint: exec.complaint, code: code ?? undefined };
  });
  return { end, output, abandon: () => exec.close() };
}

function begin(order: Order, onPid: (pid: number) => void): Running {
  const { action, place } = order;
  switch (action.kind) {
    case 'chore':
      return chore(place, action.script, order.secrets, action.shell);
    case 'job':
      return job(order, action, onPid);
    case 'check':
      return check(order, action.script, onPid);
    case 'follow':
      return follow(place, action.pid);
  }
}

async function within(seconds: number, { end, abandon }: Running): Promise<End> {
  let timer;
  const late = new Promise<End>((resolve) => (timer = setTimeout(resolve, seconds * 1000, { how: 'late' })));
  const ended = await Promise.race([end, late]);
  clearTimeout(timer);
  if (ended.how === 'late') abandon();
  return ended;
}

/** An agent that has broken the shell is stopped with its container, if that is ours. */
async function stopAgent(place: Place): Promise<void> {
  const ended = await within(CHORE_SECONDS, chore(place, endMarked(place.mark)));
  if (place.fresh && !(ended.how === 'exited' && ended.code === 0)) {
    await once(spawn(place.engine, ['kill', place.container], { stdio: 'ignore' }), 'close');
  }
}

export async function carryOut(order: Order, onStart: (started: Started) => void): Promise<Outcome> {
  const { action, place } = order;
  // The time that the engine takes to open a shell is not the agent's.
  if (action.kind === 'job') await within(CHORE_SECONDS, chore(place, 'true', [], action.shell));

  const began = performance.now();
  let started: Started | undefined;
  const running = begin(order, (pid) => onStart((started ??= { pid, at: Date.now() })));
  const end = await within(order.seconds, running);
  const outcome = { end, started, secs: (performance.now() - began) / 1000, log: running.output?.close() ?? '' };
  if (end.how === 'late' && action.kind !== 'chore') await stopAgent(place);
  return outcome;
}
