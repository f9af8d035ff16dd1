// One agent on hack-house's screen. Errors name the agent and the window, and never quote the screen.
import { excused } from '../../../method/fault.ts';
import { readScreen, type Screen } from '../../../method/native/hack-house/screen.ts';
import { pause, secondsSince } from '../../step.ts';
import { openPane, type Pane } from './pane.ts';

export const POLL_SECONDS = 0.2;
/** A frame caught half drawn must not pass for an agent that has left. */
const LOOKS_BEFORE_ABSENT = 8;

export interface AgentWindow {
  pane: Pane;
  /** Throws unless the agent is online and may drive. */
  look(): Promise<Screen>;
  /** Whether the screen came to satisfy `condition` within `seconds`. */
  shows(condition: (screen: Screen) => boolean, seconds: number): Promise<boolean>;
  /** Whether the screen stopped showing the agent `busy` within `seconds`, and then stayed quiet for `quietTime`. */
  settles(busy: (screen: Screen) => boolean, quietTime: number, seconds: number): Promise<boolean>;
}

export async function openAgentWindow(target: string, model: string): Promise<AgentWindow> {
  const pane = await openPane(target);

  function whyAbsent(screen: Screen | undefined): string {
    if (!screen) return `The tmux window "${target}" does not show hack-house; name the one that does with --target.`;
    return screen.roster.some(({ name }) => name === model)
      ? `The agent ${model} may not drive the sandbox; grant it that in hack-house.`
      : `The agent ${model} is not online in "${target}"; start it in hack-house, or name another with --model.`;
  }

  async function look(): Promise<Screen> {
    for (let looks = 1; ; looks++) {
      const screen = readScreen(await pane.capture());
      if (screen?.roster.some(({ name, mayDrive }) => name === model && mayDrive)) return screen;
      if (looks === LOOKS_BEFORE_ABSENT) throw excused('missing_agent', whyAbsent(screen));
      await pause(POLL_SECONDS);
    }
  }

  return {
    pane,
    look,
    async shows(condition, seconds) {
      const began = Date.now();
      for (;;) {
        const late = secondsSince(began) >= seconds;
        if (condition(await look())) return true;
        if (late) return false;
        await pause(POLL_SECONDS);
      }
    },
    async settles(busy, quietTime, seconds) {
      let quietSince: number | undefined;
      const began = Date.now();
      for (;;) {
        const atWork = busy(await look());
        if (atWork && secondsSince(began) >= seconds) return false;
        quietSince = atWork ? undefined : (quietSince ?? Date.now());
        if (quietSince && secondsSince(quietSince) >= quietTime) return true;
        await pause(POLL_SECONDS);
      }
    },
  };
}
