// What the chat shows of an agent's work on a task.
import { troubleOf, type Trouble } from '../../chat/complaint.ts';
import { lettersOf, linesSince, messagesOn, type Message } from './chat.ts';
import type { Screen } from './screen.ts';

/** A task as it was put to the agent. */
export interface Question {
  model: string;
  user: string | undefined;
  line: string;
  /** The chat just before Enter. */
  before: string[];
}

export type Sign =
  /** The opening line, or a step after it. */
  | { kind: 'step' }
  | { kind: 'reply'; words: string }
  | { kind: 'error'; trouble: Trouble }
  /** One message fills the chat, and its first line is out of sight. It may be the closing line. */
  | { kind: 'unreadable' };

export interface Sighting {
  thinking: boolean;
  /** The chat shows the task's own line. */
  echoed: boolean;
  /** The agent reports its work, as on the later screen, and so will write a closing line. */
  announced: boolean;
  /** The sign that says most about where the task stands. */
  sign: Sign | undefined;
}

const OPENING = /^[^\p{L}\p{N}@]*working on —/u;
const PROVIDER_ERROR = /^(?:([^@].*?): )??\[ai error:(.*)/;
/** As Python's HTTP clients word it. A bare number may be a port. */
const STATUS = /(?:^|HTTP(?: Error)?|code:?|status:?|error) '?([45]\d\d)\b/i;
const UNAVAILABLE = 503;

const opens = ({ text }: Message) => OPENING.test(text);

/** `isAsker` tells the one who gave the task from others whom the agent may be answering. */
function signOf(message: Message, isAsker: (name: string) => boolean): Sign | undefined {
  if (opens(message)) return { kind: 'step' };

  const [, to, complaint] = PROVIDER_ERROR.exec(message.text) ?? [];
  if (complaint !== undefined && !message.isAction && (to === undefined || isAsker(to))) {
    const status = Number(STATUS.exec(complaint)?.[1] ?? UNAVAILABLE);
    return { kind: 'error', trouble: troubleOf(status, complaint) };
  }

  const words = message.text.split(/\s+/);
  const at = words.findIndex((word) => word.startsWith('@') && isAsker(word.slice(1).replace(/[:,]$/, '')));
  // A closing line begins with the mention. Further on in an action, it is part of a command or of its output.
  if (at === 0 || (at > 0 && !message.isAction)) return { kind: 'reply', words: words.slice(at + 1).join(' ') };
  return message.isAction ? { kind: 'step' } : undefined;
}

/** A reply stands whatever steps follow it. An error does not, since a later call must then have succeeded. */
function decisive(signs: Sign[]): Sign | undefined {
  const ending = signs.findLast(({ kind }) => kind !== 'step');
  return ending?.kind === 'reply' ? ending : signs.at(-1);
}

export function sight(screen: Screen, { model, user, line, before }: Question): Sighting {
  const lines = linesSince(before, screen.chat);
  const fresh = messagesOn(lines, screen);
  const echoAt = fresh.findLastIndex(({ from, text }) => from !== model && lettersOf(text) === lettersOf(line));
  const own = fresh.slice(echoAt + 1).filter(({ from }) => from === model);

  // A mistyped --user must not hide the closing line.
  const asker = fresh[echoAt]?.from ?? screen.roster.find(({ name }) => name === user)?.name;
  const isAsker = (name: string) => asker === undefined || name === asker;

  const signs = own.slice(Math.max(own.findLastIndex(opens), 0)).flatMap((message) => signOf(message, isAsker) ?? []);
  const [first, second] = fresh;
  const isUnreadable = first && !first.from && !second && !lettersOf(line).endsWith(lettersOf(first.text));
  const mayHaveMissedOpening = lines.length === screen.chat.length;
  return {
    thinking: screen.thinking.includes(model),
    echoed: echoAt >= 0,
    announced: own.some((message) => opens(message) || (message.isAction && mayHaveMissedOpening)),
    sign: isUnreadable ? { kind: 'unreadable' } : decisive(signs),
  };
}

export const showsWork = ({ thinking, sign }: Sighting): boolean =>
  thinking || (sign !== undefined && sign.kind !== 'unreadable');

/** Whether the agent is thinking, or has opened anyone's task and not closed it. */
export function isBusy(screen: Screen, model: string): boolean {
  const own = messagesOn(screen.chat, screen).filter(({ from }) => from === model);
  const opening = own.findLastIndex(opens);
  const signs = own.slice(opening).flatMap((message) => signOf(message, () => true) ?? []);
  return screen.thinking.includes(model) || (opening >= 0 && decisive(signs)?.kind === 'step');
}
