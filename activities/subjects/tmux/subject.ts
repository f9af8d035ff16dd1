// The agent inside hack-house, driven through its screen. It is the user's: nothing here starts, stops or interrupts it.
import { NotMeasured } from '../../../method/errors.ts';
import { countedOrThrow, excused } from '../../../method/fault.ts';
import { taskLine } from '../../../method/native/hack-house/input-box.ts';
import type { Screen } from '../../../method/native/hack-house/screen.ts';
import { isBusy, sight } from '../../../method/native/hack-house/signs.ts';
import { observe, type Ending, type Limits, type Watch } from '../../../method/native/hack-house/watch.ts';
import type { NativeSettings } from '../../../method/native/input.ts';
import type { Work } from '../../../method/native/record.ts';
import type { Checkpoints } from '../../../store/checkpoints.ts';
import { note, pause, secondsSince } from '../../step.ts';
import type { Subject } from '../subject.ts';
import { openAgentWindow, POLL_SECONDS, type AgentWindow } from './agent-window.ts';
import { send, type Request, type SendMemory, type Sent } from './send.ts';

/** What the screen has shown, and may no longer show after a crash. */
interface Memory {
  started: true;
  announced: true;
  ending: Ending;
  ended: Work;
}

/** Once the task has been announced, the agent's latest lines are about it, even if they repeat the last task's. */
const sightTask = (screen: Screen, request: Request, announced: boolean, before: string[] = []) =>
  sight(screen, { ...request, before: announced ? [] : before });

async function follow(
  window: AgentWindow,
  memory: Checkpoints<Memory>,
  limits: Limits,
  request: Request,
  sent: Sent,
): Promise<Ending> {
  const { started = false, announced = false } = await memory.all();
  let earlier: Watch = { started, announced, watched: sent.watched };
  for (;;) {
    const elapsed = secondsSince(sent.at);
    const sighting = sightTask(await window.look(), request, earlier.announced, sent.before);
    const { watch, ending } = observe(earlier, sighting, elapsed, limits);
    if (watch.announced && !earlier.announced) await memory.keep('announced', true);
    if (watch.started && !earlier.started) await memory.keep('started', true);
    if (ending) return ending;
    earlier = watch;
    await pause(POLL_SECONDS);
  }
}

/** Throws if the ending is not the agent's doing. */
function workOf({ cause, secs, summary, remark }: Ending, standIn: boolean): Work {
  const endedBy = countedOrThrow(cause, remark ?? '');
  return { timedOut: endedBy === 'out_of_time', endedBy, secs, summary, remark, ...(standIn && { standIn }) };
}

/** An agent that has announced a task is at it until it is seen to end, though its lines may have scrolled away. */
function isStillAt(screen: Screen, request: Request, announced: boolean): boolean {
  const { thinking, sign } = sightTask(screen, request, announced);
  return thinking || (announced && (!sign || sign.kind === 'step'));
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
      const busy = (screen: Screen) => isBusy(screen, model);
      if (justSettled && !busy(await window.look())) return;
      // One look is not enough: a busy agent seems idle between its turns.
      note('waiting for the agent to be idle');
      if (await window.settles(busy, quietTime, idleTimeout)) return;
      const message =
        `The agent ${model} was still busy after ${idleTimeout} s; let it finish, or stop it in hack-house. ` +
        'If it was restarted in mid-task, give it a small task by hand, so that the chat shows a closing line.';
      throw excused('agent_busy', message);
    },

    async work(attempt) {
      const memory = attempt.memory<Memory>();
      const window = await openAgentWindow(target, model);
      settledAt.delete(agentKey(window));

      const request = { model, user, line: taskLine(model, attempt.prompt) };
      const work = await memory.once('ended', async () => {
        const { standIn } = await window.look();
        const ending = await memory.once('ending', async () => {
          const sent = await send(window, attempt.memory<SendMemory>(), request, startTimeout);
          note(`the agent is working on ${attempt.task.id}`, { startedAt: sent.at, budget: timeout });
          return follow(window, memory, settings, request, sent);
        });
        return workOf(ending, standIn);
      });

      if (work.timedOut) {
        note('out of time; waiting for the agent to be idle');
        const announced = (await memory.get('announced')) ?? false;
        const busy = (screen: Screen) => isStillAt(screen, request, announced);
        try {
          if (!(await window.settles(busy, quietTime, idleTimeout))) return { ...work, stillBusy: true };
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
