// A stand-in for hack-house, in real tmux on a server of its own.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { vi } from 'vitest';
import { STAND_IN_LABEL } from '../../method/native/hack-house/screen.ts';

const SCREEN = fileURLToPath(new URL('hack-house-screen.js', import.meta.url));

/**
 * The agent thinks for as long as `onTask(prompt, tool)` runs, and then says what it returned, or shows what it threw as
 * its provider's error. It does not think during `tool(work)`. On the `later` screen it announces each task, and the
 * input box has `inputRows` rows.
 * `mark` is the agent's in the roster, or null for offline. `dropEnters` counts for each line. With `turnPause` (ms)
 * a first turn and a pause come before `onTask`. A `deaf` agent ignores its tasks; one without `thinks` never shows it.
 */
export async function startHackHouse({
  model = 'qwen2.5:3b',
  user = 'tester',
  onTask = async () => 'done',
  later = false,
  inputRows = 1,
  mark = later ? '⚡◆' : '◆',
  staleInput = 'half a sentence '.repeat(50),
  dropEnters = 0,
  turnPause = 0,
  deaf = false,
  thinks = true,
  echo = true,
} = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'hh-'));
  // Where tmux looks by default, given this TMUX_TMPDIR. Our own calls name it, so they can reach no other server.
  const sockets = join(folder, `tmux-${process.getuid()}`);
  mkdirSync(sockets, { mode: 0o700 });
  const env = { TMUX_TMPDIR: folder, TMUX: undefined };
  const tmux = (...args) => execa('tmux', ['-u', '-f', '/dev/null', '-S', join(sockets, 'default'), ...args], { env });

  const server = createServer().listen(join(folder, 'screen'));
  await once(server, 'listening');
  const session = ['new-session', '-d', '-s', 'hh-house', '-n', 'house', '-x', '109', '-y', '24'];
  const [[screen]] = await Promise.all([
    once(server, 'connection'),
    tmux(...session, process.execPath, SCREEN, server.address(), ';', 'move-window', '-t', 'hh-house:2'),
  ]);

  const drawn = [];
  const show = (changes) =>
    new Promise((resolve) => screen.write(`${JSON.stringify({ ...changes, id: drawn.push(resolve) - 1 })}\n`));
  const roster = (own) => [`◆ ${user}`, `◆ ${model}-instruct`, ...(own ? [`${own} ${model}`] : [])];
  const prompts = [];
  const strays = [];

  const message = (name, text) => `12:00 ${later ? '◆ ' : ''}${name}: ${text}`;
  const action = (text) => (later ? `† ${model}: ${text}` : message(model, text));

  async function tool(work) {
    await show({ thinking: [] });
    await work();
    await show({ thinking: [model] });
  }

  async function answer(prompt) {
    prompts.push(prompt);
    if (deaf) return;
    if (later) await show({ say: action(`working on — ${prompt}`) });
    if (turnPause) {
      await show({ thinking: [model] });
      await sleep(500);
      await show({ thinking: [] });
      await sleep(turnPause);
    }
    if (thinks) await show({ thinking: [model] });
    try {
      const words = await onTask(prompt, tool);
      await show({ thinking: [], say: words && action(`@${user} ${words}`) });
    } catch (error) {
      await show({ thinking: [], say: message(model, `${user}: [ai error: ${error.message}]`) });
    }
  }

  const prefix = `/ai ${model} !`;
  createInterface({ input: screen })
    .on('line', (text) => {
      const { id, line, control } = JSON.parse(text);
      if (id !== undefined) drawn[id]();
      else if (line?.startsWith(prefix)) void answer(line.slice(prefix.length));
      else strays.push(line ?? control);
    })
    // An agent may outlive its screen.
    .on('error', () => {});
  screen.on('error', () => {});

  const chat = [message(user, `${model} is thinking… or so it says`), action(`@${user} an earlier answer`)];
  await show({
    label: STAND_IN_LABEL,
    later,
    inputRows,
    user,
    roster: roster(mark),
    chat,
    input: staleInput,
    dropEnters,
    echo,
  });
  const shows = (text) =>
    vi.waitUntil(async () => (await tmux('capture-pane', '-p', '-t', 'hh-house:2')).stdout.includes(text), 60_000);
  await shows('root@sandbox');

  return {
    env,
    target: 'hh-house:2',
    /** Every prompt that the agent was given. */
    prompts,
    /** Every other line, and every control key. */
    strays,
    tmux,
    /** Changes the screen: `thinking`, `input`, `inputRows`, `dropEnters`, or `say` for a message. */
    show,
    /** Waits until the pane holds this text. */
    shows,
    setMark: (own) => show({ roster: roster(own) }),
    async close() {
      await tmux('kill-server').catch(() => {});
      screen.destroy();
      server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
