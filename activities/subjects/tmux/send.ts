// Puts a task to the agent at most once, whatever crashes.
import { excused } from '../../../method/fault.ts';
import { boxHolds, boxIsEmpty } from '../../../method/native/hack-house/input-box.ts';
import type { Screen } from '../../../method/native/hack-house/screen.ts';
import { showsWork, sight, type Question } from '../../../method/native/hack-house/signs.ts';
import type { Checkpoints } from '../../../store/checkpoints.ts';
import type { AgentWindow } from './agent-window.ts';

/** Enter is about to be pressed, or was. */
interface Intent {
  at: number;
  before: string[];
}

/** Each process that presses Enter adds an intent, so that the last one dates the send. */
export type SendMemory = { sent: Intent } & Record<`intent ${number}`, Intent>;

export interface Sent extends Intent {
  /** False if a crash came between the send and now. */
  watched: boolean;
}

export type Request = Omit<Question, 'before'>;

const BACKSPACES = 512;
const CLEARING_ROUNDS = 64;
const ENTERS = 8;
const REDRAW_SECONDS = 1;
const TYPING_SECONDS = 15;

const unsent = (message: string) => excused('prompt_unsent', message);

/** The box shows only part of a long text, so there is no telling how much it holds; and spaces look like nothing. */
async function clearBox(window: AgentWindow): Promise<void> {
  for (let round = 1; round <= CLEARING_ROUNDS; round++) {
    await window.pane.press('BSpace', BACKSPACES);
    if (await window.shows(boxIsEmpty, 0.2)) return;
  }
  throw unsent("hack-house's input box could not be cleared; empty it and run the task again.");
}

async function typeLine(window: AgentWindow, line: string): Promise<void> {
  await clearBox(window);
  await window.pane.type(line);
  if (!(await window.shows((screen) => boxHolds(screen, line), TYPING_SECONDS)))
    throw unsent("The prompt did not appear in hack-house's input box; leave its keyboard alone during a run.");
}

/** Returns the time of the press that emptied the box. The line is never typed again, so an Enter too many meets an empty box. */
async function pressEnter(window: AgentWindow, line: string): Promise<number> {
  for (let presses = 1; presses <= ENTERS; presses++) {
    const at = Date.now();
    await window.pane.press('Enter');
    if (await window.shows(boxIsEmpty, REDRAW_SECONDS)) return at;
    const screen = await window.look();
    if (boxIsEmpty(screen)) return at;
    if (!boxHolds(screen, line)) break;
  }
  throw unsent("hack-house's input box did not empty on Enter; see that it responds, and run the task again.");
}

export async function send(
  window: AgentWindow,
  memory: Checkpoints<SendMemory>,
  request: Request,
  startTimeout: number,
): Promise<Sent> {
  const saved = await memory.all();
  if (saved.sent) return { ...saved.sent, watched: false };
  const intents = Object.keys(saved).filter((name) => name.startsWith('intent ')).length;
  const intent = saved[`intent ${intents}`];

  if (!intent) await typeLine(window, request.line);
  else if (!boxHolds(await window.look(), request.line)) {
    // An empty box proves nothing: someone may have cleared it.
    const arrived = (screen: Screen) => {
      const sighting = sight(screen, { ...request, before: intent.before });
      return sighting.echoed || showsWork(sighting);
    };
    if (!(await window.shows(arrived, startTimeout)))
      throw unsent('A crash left it uncertain whether the prompt was sent, so it was not sent again; rerun the task.');
    return { ...(await memory.keep('sent', intent)), watched: false };
  }

  const before = (await window.look()).chat;
  await memory.keep(`intent ${intents + 1}`, { at: Date.now(), before });
  const at = await pressEnter(window, request.line);
  return { ...(await memory.keep('sent', { at, before })), watched: true };
}
