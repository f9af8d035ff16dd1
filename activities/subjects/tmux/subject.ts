// The agent inside hack-house, driven through its screen. It is the user's: nothing here starts, stops or interrupts it.
import { NotMeasured } from '../../../method/errors.ts';
import { excused } from '../../../method/fault.ts';
import type { NativeSettings } from '../../../method/native/input.ts';
import type { Work } from '../../../method/native/record.ts';
import { lastWords, taskLine, type Question } from '../../../method/native/screen.ts';
import type { Checkpoints } from '../../../store/checkpoints.ts';
import { note, pause, secondsSince } from '../../step.ts';
import type { Subject } from '../subject.ts';
import { openAgentWindow, POLL_SECONDS, type AgentWindow } from './agent-window.ts';
import { send, type SendMemory, type Sent } from './send.ts';

interface Memory {
  started: true;
  ended: Work;
}

/** Follows a task until the agent has been quiet for long enough, or is found at work past the cap. */
async function follow(
  window: AgentWindow,
  memory: Checkpoints<Memory>,
  { timeout, startTimeout, quietTime }: NativeSettings & { timeout: number },
  question: Question,
  sent: Sent,
): Promise<Work> {
  let started = (await memory.get('started')) ?? false;
  let { watched } = sent;
  let quietSince: number | undefined;
  let reply: string | undefined;

  for (;;) {
    const now = Date.now();
    const screen = await window.look();
    const elapsed = (now - sent.at) / 1000;
    const thinking = screen.thinking.includes(question.model);
    reply = lastWords(screen, question) ?? reply;
    const words = { summary: reply ?? '', ...(screen.standIn && { standIn: true }) };

    // A quick agent can answer between two looks, and never be seen thinking.
    const starts = !started && (thinking || reply !== undefined);
    if (starts) started = await memory.keep('started', true);
    if (elapsed >= timeout && (thinking || (starts && watched))) return { timedOut: true, secs: timeout, ...words };

    if (thinking) {
      watched = true;
      quietSince = undefined;
    } else if (started) {
      quietSince ??= now;
      const secs = watched ? Math.min((quietSince - sent.at) / 1000, timeout) : null;
      if (now - quietSince >= quietTime * 1000) return { timedOut: false, secs, ...words };
    } else if (elapsed >= startTimeout) {
      const message = `The agent showed no sign of work in ${startTimeout} s; see that it answers, or raise --start-timeout.`;
      throw excused('never_started', message);
    }
    await pause(POLL_SECONDS);
  }
}

/** When this process last saw a task end quietly, by pane and agent. It spares the next task a second quiet wait. */
const settledAt = new Map<string, number>();

export function tmuxSubject(settings: NativeSettings & { timeout: number }, model: string): Subject {
  const { target, user, timeout, startTimeout, quietTime, idleTimeout } = settings;
  const agentKey = (window: AgentWindow) => `${window.pane.identity} ${model}`;

  return {
    repeatable: false,

    async check() {
      const window = await openAgentWindow(target, model);
      return { exclusive: window.pane.identity, standIn: (await window.look()).standIn };
    },

    async ready() {
      const window = await openAgentWindow(target, model);
      const justSettled = secondsSince(settledAt.get(agentKey(window)) ?? 0) < quietTime;
      if (justSettled && !(await window.look()).thinking.includes(model)) return;
      // One look is not enough: a busy agent seems idle between its turns.
      note('waiting for the agent to be idle');
      if (await window.settles(quietTime, idleTimeout)) return;
      const message = `The agent ${model} was still busy after ${idleTimeout} s; let it finish, or stop it in hack-house.`;
      throw excused('agent_busy', message);
    },

    async work(attempt) {
      const memory = attempt.memory<Memory>();
      const window = await openAgentWindow(target, model);
      settledAt.delete(agentKey(window));

      const work = await memory.once('ended', async () => {
        const request = { model, user, line: taskLine(model, attempt.prompt) };
        const sent = await send(window, attempt.memory<SendMemory>(), request, startTimeout);
        note(`the agent is working on ${attempt.task.id}`, { startedAt: sent.at, budget: timeout });
        return follow(window, memory, settings, { ...request, before: sent.before }, sent);
      });

      if (work.timedOut) {
        note('out of time; waiting for the agent to be idle');
        try {
          if (!(await window.settles(quietTime, idleTimeout))) return { ...work, stillBusy: true };
        } catch (error) {
          // The TIMEOUT was seen, and stands if the user then stops the agent. The next task will find it gone.
          if (error instanceof NotMeasured) return work;
          throw error;
        }
      }
      settledAt.set(agentKey(window), Date.now());
      return work;
    },
  };
}
