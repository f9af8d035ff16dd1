import { expect, test } from 'vitest';
import { boxHolds, lastWords, readScreen, STAND_IN_LABEL, taskLine, wasEchoed } from '../../method/native/screen.ts';

const model = 'qwen2.5:3b';

function pane({ chat = [], title = ' message ', input = '', roster = ['◆ tester', `◆ ${model}`, '• guest'] } = {}) {
  const row = (_, index) => `│${(chat[index] ?? '').padEnd(50)}││${(roster[index] ?? '').padEnd(24)}│`;
  return [
    `┌${' chat '.padEnd(50, '─')}┐┌${' clergy '.padEnd(24, '─')}┐`,
    ...Array.from({ length: 6 }, row),
    `└${'─'.repeat(50)}┘└${'─'.repeat(24)}┘`,
    `┌${` sandbox · ${model} is thinking… `.padEnd(76, '─')}┐`,
    `│${'> a shell prompt'.padEnd(76)}│`,
    `└${'─'.repeat(76)}┘`,
    `┌${title.padEnd(76, '─')}┐`,
    `│> ${input.padEnd(74).slice(0, 74)}│`,
    `└${'─'.repeat(76)}┘`,
  ].join('\n');
}
const screen = (parts) => readScreen(pane(parts));

test('the roster has whole names and their marks, and nothing from the chat', () => {
  expect(screen({ chat: [`││◆ ${model}│`], roster: [`◆ ${model}-instruct`, '• guest'] }).roster).toEqual([
    { name: `${model}-instruct`, mayDrive: true },
    { name: 'guest', mayDrive: false },
  ]);
});

test.each([
  [' message ', []],
  [` ⠹ ${model} is thinking… `, [model]],
  [` ⠹ ${model}-instruct, llama3 are thinking… `, [`${model}-instruct`, 'llama3']],
])('only the title of the input box says who is thinking: %s', (title, thinking) => {
  expect(screen({ title, chat: [`guest: ${model} is thinking…`] }).thinking).toEqual(thinking);
});

test('another program, or half a frame, is not a screen', () => {
  expect(readScreen('$ echo clergy\nclergy\n$ ')).toBeUndefined();
  expect(readScreen(pane().split('\n').slice(0, 5).join('\n'))).toBeUndefined();
});

test('the label of the stand-in does not count in the chat', () => {
  expect(screen({ chat: [STAND_IN_LABEL] }).standIn).toBe(false);
});

test('the box holds a line that is whole or clipped, but not one half typed or after stale text', () => {
  const long = taskLine(model, 'word '.repeat(40));
  expect(boxHolds(screen({ input: long }), long)).toBe(true);
  expect(boxHolds(screen({ input: '/ai m !go' }), '/ai m !go')).toBe(true);
  for (const input of ['', long.slice(0, 30), `x${long}`, ` ${long}`])
    expect(boxHolds(screen({ input }), long)).toBe(false);
});

test('line breaks and other keys in a prompt become spaces', () => {
  expect(taskLine('m', 'a\r\nb\nc\td\x03e\n')).toBe('/ai m !a b c d e');
});

const old = [`12:00 tester: /ai ${model} !first`, `12:01 ${model}: @tester done`];
const question = { model, user: 'tester', line: taskLine(model, 'greet @tester kindly'), before: old };
const echo = [`12:02 tester: /ai ${model} !greet`, '@tester kindly'];

test("neither the previous task's answer nor the prompt is taken for the last words", () => {
  expect(lastWords(screen({ chat: old }), question)).toBeUndefined();
  expect(lastWords(screen({ chat: [...old, ...echo] }), question)).toBeUndefined();
});

test.each(['tester', undefined])("the last words are the agent's, unwrapped and without borders (user %s)", (user) => {
  const chat = [old[1], ...echo, `12:03 ${model}: @tester I wrote`, 'the file', '12:04 guest: @tester hello'];
  expect(lastWords(screen({ chat }), { ...question, user })).toBe('I wrote the file');
});

test('an answer that repeats the previous one is still new', () => {
  expect(lastWords(screen({ chat: [...old, old[1]] }), question)).toBe('done');
});

test('an earlier copy of the line is no sign that this one was sent', () => {
  expect(wasEchoed(screen({ chat: [...old, ...echo] }), question)).toBe(true);
  expect(wasEchoed(screen({ chat: echo }), { ...question, before: echo })).toBe(false);
});
