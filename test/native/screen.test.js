import { describe, expect, test } from 'vitest';
import { whoseFault } from '../../method/fault.ts';
import { boxHolds, boxIsEmpty, taskLine } from '../../method/native/hack-house/input-box.ts';
import { readScreen, STAND_IN_LABEL } from '../../method/native/hack-house/screen.ts';
import { isBusy, sight } from '../../method/native/hack-house/signs.ts';
import { observe } from '../../method/native/hack-house/watch.ts';
import { frame } from '../support/hack-house-frame.js';

const model = 'qwen2.5:3b';
const pane = (parts) => frame({ roster: ['◆ tester', `◆ ${model}`, '• guest'], ...parts }).join('\n');
const older = (parts) => readScreen(pane(parts));
const later = (parts) => older({ later: true, ...parts });

describe('the panels', () => {
  test('the roster has whole names and their badges, and nothing from the chat', () => {
    const roster = [`◆ ${model}-instruct`, '• guest', '⚡◆ root', '⚡ ◆ spaced', '⚡ sudoer'];
    expect(older({ chat: [`││◆ ${model}│`], roster }).roster).toEqual([
      { name: `${model}-instruct`, mayDrive: true },
      { name: 'guest', mayDrive: false },
      { name: 'root', mayDrive: true },
      { name: 'spaced', mayDrive: true },
      { name: 'sudoer', mayDrive: false },
    ]);
  });

  test.each([[[]], [[model]], [[`${model}-instruct`, 'llama3']]])(
    'only the title of the input box says who is thinking: %j',
    (thinking) => {
      const text = pane({ thinking, chat: [`12:00 guest: ${model} is thinking…`] });
      expect(readScreen(text.replace(' sandbox ', ` ${model} is thinking… `)).thinking).toEqual(thinking);
    },
  );

  test('another program, or half a frame, is not a screen', () => {
    expect(readScreen('$ echo clergy\nclergy\n$ ')).toBeUndefined();
    for (const end of [5, -1, -2]) expect(readScreen(pane().split('\n').slice(0, end).join('\n'))).toBeUndefined();
  });

  test('the label of the stand-in does not count in the chat', () => {
    expect(older({ chat: [STAND_IN_LABEL] }).standIn).toBe(false);
  });
});

describe('the input box', () => {
  const long = taskLine(model, Array.from({ length: 70 }, (_, index) => `w${index}`).join(' '));

  describe.each([{}, { inputRows: 2 }, ...[1, 2, 4].map((inputRows) => ({ later: true, inputRows }))])('%j', (box) => {
    const holding = (input) => older({ ...box, rows: 14, input });

    test('holds a line of any length, wherever its rows break', () => {
      for (const text of [long, `/ai m !${'é 日本語  x'.repeat(12)}`]) {
        for (let length = 5; length <= text.length; length++) {
          const line = text.slice(0, length).trim();
          expect(boxHolds(holding(line), line), line).toBe(true);
        }
      }
    });

    test('does not hold one that is half typed, or among other text', () => {
      for (const input of ['', long.slice(0, 30), 'other words '.repeat(30)])
        expect(boxHolds(holding(input), long), input).toBe(false);
      for (const input of ['x/ai m !go', ' /ai m !go', '/ai m !go on'])
        expect(boxHolds(holding(input), '/ai m !go'), input).toBe(false);
    });

    test('is not empty when only blanks of its text are in sight', () => {
      expect(boxIsEmpty(holding(''))).toBe(true);
      expect(boxIsEmpty(holding(`x${' '.repeat(600)}`))).toBe(false);
    });
  });

  test('line breaks and other keys in a prompt become spaces', () => {
    expect(taskLine('m', 'a\r\nb\nc\td\x03e\n')).toBe('/ai m !a b c d e');
  });
});

const prompt = 'greet @tester kindly, and say [ai error: none]';
const line = taskLine(model, prompt);
const action = (text) => `† ${model}: ${text}`;
const opening = action(`working on — ${prompt}`);
const closing = action('@tester done');
const failure = (text, to = 'tester') => `12:03 ⚡◆ ${model}: ${to}: [ai error: ${text}]`;
const chatter = Array.from({ length: 30 }, (_, index) => `12:04 • guest: remark ${index}`);
const reply = (words) => ({ kind: 'reply', words });
const see = (screen, question) => sight(screen, { model, user: 'tester', line, before: [], ...question });

describe('the older chat', () => {
  const before = [`12:00 tester: /ai ${model} !first`, `12:01 ${model}: @tester done`];
  const echo = `12:02 tester: ${line}`;

  test("neither the previous task's answer nor the prompt is taken for the last words", () => {
    expect(see(older({ chat: before }), { before }).sign).toBeUndefined();
    expect(see(older({ chat: [...before, echo] }), { before }).sign).toBeUndefined();
  });

  test.each(['tester', undefined])("the last words are the agent's, unwrapped (user %s)", (user) => {
    const chat = [before[1], echo, `12:03 ${model}: @tester I wrote\nthe file`, '12:04 guest: @tester hello'];
    expect(see(older({ chat }), { before, user })).toMatchObject({ announced: false, sign: reply('I wrote the file') });
  });

  test('an answer that repeats the previous one is still new', () => {
    expect(see(older({ chat: [...before, before[1]] }), { before }).sign).toEqual(reply('done'));
  });

  test('an earlier copy of the line is no sign that this one was sent', () => {
    const screen = older({ chat: [...before, echo] });
    expect(see(screen, { before }).echoed).toBe(true);
    expect(see(screen, { before: screen.chat }).echoed).toBe(false);
  });
});

describe('the later chat', () => {
  test.each([
    ['its opening line, whatever the prompt says', []],
    ['a command that names the user', [action('run_shell echo @tester [ai error: x]')]],
    ["a guest's quotation", [`12:03 • guest: it will say\n${closing}\n${failure('x')}`]],
    ['an answer or an error for someone else', [action('@guest hello'), failure('x', 'guest')]],
    ["another agent's closing line", ['† guest: @tester done']],
    ['an error that the agent gets past', [failure('timed out'), action('run_shell ls')]],
  ])('a task is not ended by %s', (_, chat) => {
    expect(see(later({ chat: [opening, ...chat] }))).toMatchObject({ announced: true, sign: { kind: 'step' } });
  });

  test.each(['†', '⛧', '🔥', '*', 'λ'])('the closing line is read under the sigil %s', (sigil) => {
    const chat = [opening, action('@tester no [ai error: here]\nat all')].map((text) => text.replace('†', sigil));
    expect(see(later({ chat })).sign).toEqual(reply('no [ai error: here] at all'));
  });

  test('a step announces the task only where the opening line may have scrolled away', () => {
    const step = action('run_shell ls');
    const before = later({ chat: [opening, closing] }).chat;
    expect(see(later({ chat: [opening, closing, step] }), { before }).announced).toBe(false);
    expect(see(later({ chat: [...chatter, step] }), { before }).announced).toBe(true);
  });

  test('a mistyped user does not hide the closing line', () => {
    expect(see(later({ chat: [opening, closing] }), { user: 'tseter' }).sign).toEqual(reply('done'));
  });

  test.each([
    ['the input box shrinks', { inputRows: 6 }],
    ['the window is resized', { columns: 60 }],
    ['a badge changes', { chat: [...chatter, opening, closing].map((text) => text.replace('•', '⚡◆')) }],
  ])('the previous task does not come back when %s', (_, then) => {
    const chat = [...chatter, opening, closing];
    const before = later({ chat, ...then }).chat;
    expect(see(later({ chat }), { before })).toMatchObject({ announced: false, sign: undefined });
    expect(see(later({ chat: [...chat, opening] }), { before }).sign).toEqual({ kind: 'step' });
  });

  test.each([
    ["HTTPSConnectionPool(host='x', port=443): Max retries exceeded", 'provider_outage'],
    ['', 'provider_outage'],
    ['500 Server Error: Internal Server Error for url', 'provider_outage'],
    ['404 Client Error: Not Found for url', 'unusable_model'],
    ['Error code: 401 - no entry', 'bad_key'],
    ['Error code: 400 - prompt is too long', 'out_of_context'],
  ])('the error "%s" is %s, on either screen', (text, trouble) => {
    expect(see(later({ chat: [opening, failure(text)] })).sign).toEqual({ kind: 'error', trouble });
    expect(see(older({ chat: [failure(text).replace('⚡◆ ', '')] })).sign).toEqual({ kind: 'error', trouble });
  });

  test('an agent is busy from an opening line until a closing line or an error, for anyone', () => {
    const busy = (...chat) => isBusy(later({ chat }), model);
    expect([busy(opening), busy(closing, opening, action('run_shell ls'))]).toEqual([true, true]);
    for (const last of [closing, action('@guest done'), failure('x', 'guest')]) expect(busy(opening, last)).toBe(false);
    expect([busy(), busy(action('is online'))]).toEqual([false, false]);
  });
});

describe('the end of a task', () => {
  const limits = { timeout: 60, startTimeout: 45, quietTime: 9 };
  const afterCrash = { started: true, announced: true, watched: false };

  /** Looks once a second. `changes` says, by the second, what is added to the chat, and whether the agent thinks. */
  function watchOver(changes, watch = { started: false, announced: false, watched: true }) {
    const parts = { chat: [], thinking: [] };
    for (let second = 0; second < 100; second++) {
      const { say = [], thinks } = changes[second] ?? {};
      parts.chat.push(...say);
      if (thinks !== undefined) parts.thinking = thinks ? [model] : [];
      const next = observe(watch, see(later(parts)), second, limits);
      if (next.ending) return { at: second, ...next.ending };
      watch = next.watch;
    }
  }
  const intoTool = { 1: { say: [opening], thinks: true }, 3: { thinks: false } };
  const unseen = expect.stringContaining('No closing line');

  test.each([[[]], [chatter]])('a tool call of 13 s is waited for, and the closing line ends the task (%#)', (say) => {
    const ending = watchOver({ ...intoTool, 4: { say }, 16: { thinks: true }, 18: { say: [closing], thinks: false } });
    expect(ending).toEqual({ at: 18, cause: 'finished', secs: 18, summary: 'done' });
  });

  test('the closing line ends the task though the agent thinks on', () => {
    expect(watchOver({ 1: intoTool[1], 5: { say: [closing] } })).toMatchObject({ at: 5, cause: 'finished' });
  });

  test('a tool that runs past the cap is out of time', () => {
    expect(watchOver(intoTool)).toEqual({ at: 60, cause: 'out_of_time', secs: 60, summary: '' });
  });

  test('an agent that announces nothing is done after the quiet time, which is not counted', () => {
    const turns = { 1: { thinks: true }, 3: { thinks: false }, 8: { thinks: true }, 10: { thinks: false } };
    expect(watchOver(turns)).toEqual({ at: 19, cause: 'finished', secs: 10, summary: '', remark: unseen });
  });

  test('a closing line that is taller than the chat is no TIMEOUT', () => {
    const tall = { say: [action(`@tester${'\nand more'.repeat(40)}`)] };
    expect(watchOver({ ...intoTool, 20: tall })).toMatchObject({ at: 29, cause: 'finished', secs: 20, remark: unseen });
  });

  test("a provider's error does not count, unless a later call succeeds", () => {
    const failing = { ...intoTool, 4: { say: [failure('Connection refused')] } };
    expect(whoseFault(watchOver(failing).cause)).toMatchObject({ fault: 'provider', counts: false });
    expect(watchOver({ ...failing, 5: { thinks: true } })).toMatchObject({ at: 60, cause: 'provider_outage' });
    expect(watchOver({ ...failing, 6: { say: [closing] } })).toMatchObject({ cause: 'finished', summary: 'done' });
  });

  test('after a crash, a chat that shows nothing of the agent is watched until the cap', () => {
    expect(watchOver({ 0: { say: chatter }, 30: { say: [closing] } }, afterCrash)).toMatchObject({
      at: 30,
      summary: 'done',
    });
    expect(watchOver({ 0: { say: chatter } }, afterCrash)).toMatchObject({ at: 60, secs: null, remark: unseen });
  });
});
