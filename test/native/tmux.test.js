import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { tmuxSubject } from '../../activities/subjects/tmux/subject.ts';
import { TaskNotMeasured } from '../../method/errors.ts';
import { nativeInput } from '../../method/native/input.ts';
import { startHackHouse } from '../support/hack-house.js';

const model = 'qwen2.5:3b';
const forever = () => new Promise(() => {});
const subject = (settings) =>
  tmuxSubject({ ...nativeInput.parse({}), timeout: 300, quietTime: 0.2, ...settings }, model);

async function start(quirks) {
  const house = await startHackHouse({ model, ...quirks });
  for (const [name, value] of Object.entries(house.env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    await house.close();
    vi.unstubAllEnvs();
  });
  return house;
}

/** An attempt that crashes at each of `crashes` in turn, such as "before sent" or "after started". */
function attempt(prompt = 'do it', crashes = []) {
  const saved = {};
  const reach = (point) => {
    if (crashes[0] === point) throw new Error(`crash ${crashes.shift()}`);
  };
  const memory = {
    get: async (name) => saved[name],
    all: async () => ({ ...saved }),
    once: async (name, work) => saved[name] ?? memory.keep(name, await work()),
    async keep(name, value) {
      reach(`before ${name}`);
      saved[name] ??= value;
      reach(`after ${name}`);
      return saved[name];
    },
  };
  return { task: { id: 'task' }, prompt, saved, memory: () => memory };
}

/** An agent that works until `finish` is called. */
function heldAgent() {
  let finish;
  const words = new Promise((resolve) => (finish = resolve));
  return { onTask: () => words, finish };
}

describe('finding the agent', () => {
  test('every spelling of a window names the same pane, and a prefix names none', async () => {
    await start();
    const found = await subject().check();
    expect(found).toEqual({ exclusive: expect.stringContaining('%0'), standIn: true });
    for (const target of ['hh-house', 'hh-house:house', 'hh-house:2.0', '=hh-house:2', '%0', '@0', '$0:2'])
      expect(await subject({ target }).check()).toEqual(found);
    for (const target of ['hh:2', 'hh', 'hh-house:hou', 'hh-house:3', '%9'])
      await expect(subject({ target }).check(), target).rejects.toThrow('has no window');
  });

  test.each([
    [null, 'is not online'],
    ['•', 'may not drive'],
  ])('an agent marked %s is unavailable, though a look-alike may drive', async (mark, words) => {
    await start({ mark });
    const error = { reason: 'agent_unavailable', message: expect.stringContaining(words) };
    await expect(subject().check()).rejects.toMatchObject(error);
  });

  test('nothing is typed into a window that shows another program', async () => {
    const house = await start();
    await house.tmux('new-window', '-d', '-t', 'hh-house:3', 'cat');
    await expect(subject({ target: 'hh-house:3' }).work(attempt())).rejects.toThrow('does not show hack-house');
    expect((await house.tmux('capture-pane', '-p', '-t', 'hh-house:3')).stdout.trim()).toBe('');
  });

  test('a busy agent is not ready, but another agent may be busy', async () => {
    const house = await start();
    await house.show({ thinking: ['other', model] });
    await house.shows('are thinking');
    await expect(subject({ idleTimeout: 0.2 }).ready()).rejects.toMatchObject({ reason: 'agent_busy' });
    await house.show({ thinking: [`${model}-instruct`] });
    await subject().ready();
  });
});

describe('a task', () => {
  test('prompts arrive intact over stale input, and each gets its own last words', async () => {
    const house = await start({ onTask: async () => `answer ${house.prompts.length}` });
    const prompts = [`-n "a" 'b' $HOME \`id\` #{pane_id} \\;`, 'Enter;', `é 日本語 ${'long  text '.repeat(2000)}end`];
    for (const [index, prompt] of [...prompts, 'two\nlines\n'].entries()) {
      const work = await subject().work(attempt(prompt));
      expect(work).toEqual({
        timedOut: false,
        endedBy: 'finished',
        secs: expect.any(Number),
        summary: `answer ${index + 1}`,
        standIn: true,
      });
    }
    expect(house).toMatchObject({ prompts: [...prompts, 'two lines'], strays: [] });
  });

  test('a dropped Enter is pressed again, in a pane that the user has scrolled too', async () => {
    const house = await start({ dropEnters: 1, staleInput: '   ' });
    await house.tmux('copy-mode', '-t', house.target);
    await subject().work(attempt());
    expect(house).toMatchObject({ prompts: ['do it'], strays: [] });
  });

  test('a prompt that Enter never sends is not measured', async () => {
    await start({ dropEnters: 1000 });
    await expect(subject().work(attempt())).rejects.toMatchObject({ reason: 'prompt_unsent' });
  });

  test('a pause between turns is not the end, and the last quiet wait is not counted', async () => {
    await start({ turnPause: 500 });
    const task = attempt();
    const work = await subject({ quietTime: 4 }).work(task);
    expect(work.summary).toBe('done');
    expect(task.saved.sent.at + work.secs * 1000).toBeLessThanOrEqual(Date.now() - 4000);
  });

  test('an answer counts when the thinking was too quick to see', async () => {
    await start({ thinks: false, echo: false });
    expect(await subject().work(attempt())).toMatchObject({ timedOut: false, summary: 'done' });
  });

  test('an agent that never starts costs the one task, whatever the chat says', async () => {
    await start({ deaf: true });
    const error = await subject({ startTimeout: 0.5 })
      .work(attempt())
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TaskNotMeasured);
    expect(error.reason).toBe('agent_never_started');
  });

  test('an agent that leaves in mid-task is not measured', async () => {
    const house = await start({ onTask: () => house.setMark(null).then(() => 'bye') });
    await expect(subject({ quietTime: 60 }).work(attempt())).rejects.toMatchObject({ reason: 'agent_unavailable' });
  });

  test('an agent that thinks past the cap is left alone, and reported as still busy', async () => {
    const house = await start({ onTask: forever });
    const work = await subject({ timeout: 0.3, idleTimeout: 0.3 }).work(attempt());
    expect(work).toMatchObject({ timedOut: true, secs: 0.3, summary: '', stillBusy: true });
    expect(house.strays).toEqual([]);
  });
});

describe('the later screen', () => {
  test.each([1, 2])('prompts longer than a box of %i rows reach an agent with sudo', async (inputRows) => {
    const house = await start({ later: true, inputRows, onTask: async () => `answer ${house.prompts.length}` });
    const prompts = ['greet @tester', `é 日本語 ${'long  text '.repeat(30)}end`];
    for (const [index, prompt] of prompts.entries())
      expect(await subject().work(attempt(prompt))).toMatchObject({ timedOut: false, summary: `answer ${index + 1}` });
    expect(house).toMatchObject({ prompts, strays: [] });
  });

  test('a tool that outlasts the quiet time is waited for, across a crash', async () => {
    const onTask = (_, tool) => tool(() => sleep(1500)).then(() => 'slept');
    await start({ later: true, mark: '◆', staleInput: '', onTask });
    const task = attempt('do it', ['after started']);
    await expect(subject().work(task)).rejects.toThrow('crash');
    expect(await subject().work(task)).toMatchObject({ timedOut: false, summary: 'slept' });
  });

  test('a tool that outlasts the cap is a TIMEOUT, and no other task is sent over it', async () => {
    await start({ later: true, mark: '◆', staleInput: '', onTask: (_, tool) => tool(forever) });
    const hasty = subject({ timeout: 1, idleTimeout: 0.5 });
    expect(await hasty.work(attempt())).toMatchObject({ timedOut: true, stillBusy: true });
    await expect(hasty.ready()).rejects.toMatchObject({ reason: 'agent_busy' });
  });

  test("a provider's error costs the one task, and stands once the chat has lost it", async () => {
    const onTask = () => Promise.reject(new Error('Connection refused'));
    const house = await start({ later: true, mark: '◆', staleInput: '', onTask });
    const task = attempt();
    const error = await subject()
      .work(task)
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TaskNotMeasured);
    expect(error.reason).toBe('agent_unavailable');
    await house.show({ chat: ['12:01 ◆ tester: a clean slate'] });
    await house.shows('a clean slate');
    await expect(subject().work(task)).rejects.toThrow(error.message);
  });
});

describe('after a crash', () => {
  test.each([
    [['before intent 1']],
    [['after intent 1']],
    [['before sent']],
    [['after sent']],
    [['after intent 1', 'before sent', 'after ended']],
  ])('%j, the prompt is sent once', async (crashes) => {
    const house = await start();
    const task = attempt('do it', [...crashes]);
    for (const point of crashes) await expect(subject().work(task)).rejects.toThrow(`crash ${point}`);
    expect(await subject().work(task)).toMatchObject({ timedOut: false, summary: 'done' });
    expect(house).toMatchObject({ prompts: ['do it'], strays: [] });
  });

  test('a send that stays uncertain is neither repeated nor measured', async () => {
    const house = await start();
    const task = attempt('do it', ['after intent 1']);
    await expect(subject().work(task)).rejects.toThrow('crash');
    await house.show({ input: 'something else' });
    await house.shows('something else');
    await expect(subject({ startTimeout: 0.3 }).work(task)).rejects.toMatchObject({ reason: 'prompt_unsent' });
    expect(house).toMatchObject({ prompts: [], strays: [] });
  });

  test('an end that nobody saw has no time', async () => {
    const agent = heldAgent();
    const house = await start(agent);
    const task = attempt('do it', ['after started']);
    await expect(subject().work(task)).rejects.toThrow('crash');
    agent.finish('all finished');
    await house.shows(' message ');
    expect(await subject().work(task)).toMatchObject({ timedOut: false, secs: null, summary: 'all finished' });
  });

  test('the deadline is the same, and a TIMEOUT stands when the agent then finishes', async () => {
    const agent = heldAgent();
    await start(agent);
    const task = attempt('do it', ['after started', 'after ended']);
    const patient = subject({ timeout: 3600 });
    await expect(patient.work(task)).rejects.toThrow('crash after started');
    task.saved.sent.at -= 3600_000;
    await expect(patient.work(task)).rejects.toThrow('crash after ended');
    agent.finish('too late');
    expect(await patient.work(task)).toEqual({
      timedOut: true,
      endedBy: 'out_of_time',
      secs: 3600,
      summary: '',
      standIn: true,
    });
  });
});
