// When a task in hack-house is over, decided from one look at the screen after another.
import { whoseFault, type Cause } from '../../fault.ts';
import { showsWork, type Sighting, type Sign } from './signs.ts';

/** What the looks so far have shown. Times are seconds since the task was sent. */
export interface Watch {
  started: boolean;
  /** The agent will write a closing line. Until then it is at work, since it does not think while a tool runs. */
  announced: boolean;
  /** False after a crash, until the agent is seen at work again. */
  watched: boolean;
  /** The latest sign, which may since have scrolled away. */
  sign?: Sign;
  quietSince?: number;
}

export interface Limits {
  timeout: number;
  startTimeout: number;
  quietTime: number;
}

export interface Ending {
  cause: Cause;
  secs: number | null;
  summary: string;
  remark?: string;
}

const TROUBLE_REMARK = "The chat shows an [ai error] from the agent's model provider";

const isClosed = (announced: boolean, sign?: Sign) => announced && sign?.kind === 'reply';

function endingBy(sign: Sign | undefined, secs: number | null, quietTime: number): Ending {
  if (sign?.kind === 'reply') return { cause: 'finished', secs, summary: sign.words };
  if (sign?.kind === 'error') {
    const remark = `${TROUBLE_REMARK} (${sign.trouble.replaceAll('_', ' ')}); read it in hack-house.`;
    return { cause: sign.trouble, secs, summary: '', remark };
  }
  const remark = `No closing line was seen, so ${quietTime} s without thinking ended the task; a tool may still have been running.`;
  return { cause: 'finished', secs, summary: '', remark };
}

function endingOf(watch: Watch, elapsed: number, { timeout, startTimeout, quietTime }: Limits): Ending | undefined {
  const { started, announced, watched, sign, quietSince } = watch;
  if (!started) {
    const remark = `The agent showed no sign of work in ${startTimeout} s; see that it answers, or raise --start-timeout.`;
    return elapsed >= startTimeout ? { cause: 'never_started', secs: null, summary: '', remark } : undefined;
  }
  if (quietSince === undefined) {
    if (elapsed < timeout) return undefined;
    // An agent that is still trying a provider which has failed it did not have its time.
    if (sign?.kind === 'error' && !whoseFault(sign.trouble).counts) return endingBy(sign, null, quietTime);
    return { cause: 'out_of_time', secs: timeout, summary: sign?.kind === 'reply' ? sign.words : '' };
  }
  // After a crash the chat may show nothing of the agent. Its closing line has then gone by, or is still to come.
  if (announced && !sign && elapsed < timeout) return undefined;

  if (!isClosed(announced, sign) && elapsed - quietSince < quietTime) return undefined;
  return endingBy(sign, watched ? Math.min(quietSince, timeout) : null, quietTime);
}

/** Takes in one more look. */
export function observe(
  earlier: Watch,
  sighting: Sighting,
  elapsed: number,
  limits: Limits,
): { watch: Watch; ending: Ending | undefined } {
  const announced = earlier.announced || sighting.announced;
  // Only a closing line that is awaited can hide in a message that cannot be read.
  const sign = (announced || sighting.sign?.kind !== 'unreadable' ? sighting.sign : undefined) ?? earlier.sign;
  const started = earlier.started || showsWork(sighting);
  // A quick agent can answer between two looks, and never be seen at work. If that answer is late, so is the agent.
  const answersLate = !earlier.started && earlier.watched && sign?.kind === 'reply' && elapsed >= limits.timeout;
  // Thinking after the closing line is for someone else.
  const atWork = (sighting.thinking && !isClosed(announced, sign)) || sign?.kind === 'step' || answersLate;

  const quietSince = started && !atWork ? (earlier.quietSince ?? elapsed) : undefined;
  const watch = { started, announced, sign, quietSince, watched: earlier.watched || atWork };
  return { watch, ending: endingOf(watch, elapsed, limits) };
}
