// The openai subject against a scripted model, with a sandbox that only notes what it is asked to run.
import { describe, expect, onTestFinished, test } from 'vitest';
import { openaiSubject } from '../../activities/subjects/openai/subject.ts';
import { AccountRefused, NotMeasured, SandboxWrecked, TaskNotMeasured } from '../../method/errors.ts';
import { usageOfTry } from '../../method/native/spent.ts';
import { calls, complaint, cutOffCall, says, startScriptedModel } from '../support/scripted-model.js';

const API_KEY = 'stand-in-key-for-the-subject';
const TOUCH = calls(['run_shell', { command: 'touch ok' }]);
const BROKEN = calls(['run_shell', '{"command": "touch']);

/** The model gives `replies` in turn. */
async function scene(...replies) {
  const model = await startScriptedModel();
  onTestFinished(model.close);
  model.script = (turn) => replies[turn];
  const endpoint = { name: 'The model', url: `${model.url}/v1`, apiKey: API_KEY, keySetting: 'KEY', timeout: 60 };
  const [stored, scripts] = [{}, []];
  const once = async (name, work) => (stored[name] ??= JSON.parse(JSON.stringify(await work())));
  const sandbox = {
    async job(_name, script) {
      scripts.push(script);
      return { code: 0, secs: 1, output: '' };
    },
  };
  const [files, notes] = [{}, {}];
  const memory = { once, keep: async (name, note) => (notes[name] = note), all: async () => notes };
  const usage = () => usageOfTry({ ...stored, ...notes }, 'stand-in');
  const keepFile = async (name, content) => (files[name] = JSON.parse(content));
  const attempt = { task: { id: 'ok' }, prompt: 'Create a file named ok', sandbox, keepFile, memory: () => memory };
  const work = (budget, name = 'stand-in') => openaiSubject(endpoint, name, 3, budget).work(attempt);
  return { model, stored, scripts, files, sandbox, work, usage };
}

const onSecondTurn =
  (fault) =>
  ({ body }) =>
    body.messages.length > 2 ? fault : undefined;
const answers = (choice) => ({ status: 200, body: { choices: [choice] } });

describe('work that the model ends counts, and says why', () => {
  test.for([
    ['a reply that is cut off', { content: null, finish_reason: 'length' }, 'out_of_output', 'cut off'],
    ['a filtered reply', { content: null, finish_reason: 'content_filter' }, 'model_refused', 'refused'],
    ['a refusal', { content: null, refusal: 'I will not.' }, 'model_refused', 'refused'],
    ['a full context', { content: '', finish_reason: 'model_context_window_exceeded' }, 'out_of_context', 'full'],
    ['an unreadable call', { finish_reason: 'MALFORMED_FUNCTION_CALL' }, 'malformed_call', 'tool call'],
  ])('%s', async ([, reply, endedBy, words]) => {
    const { work } = await scene(TOUCH, reply);
    expect(await work()).toMatchObject({ timedOut: false, endedBy, remark: expect.stringContaining(words) });
  });

  test.for([
    ['an overflow', complaint(400, 'Too long.', 'context_length_exceeded'), 'out_of_context'],
    ['an overflow inside a 200', complaint(200, 'The maximum context length is 9.', 400), 'out_of_context'],
    ['a content policy', complaint(400, 'No.', 'content_policy_violation'), 'model_refused'],
    ['a filter that withholds the message', answers({ finish_reason: 'content_filter' }), 'model_refused'],
    ['a call that the server cannot parse', complaint(500, 'error parsing tool call'), 'malformed_call'],
  ])('%s, with the conversation so far, and alike after a crash', async ([, fault, endedBy]) => {
    const { model, work } = await scene(TOUCH);
    model.intercept = onSecondTurn(fault);
    const ended = await work();
    expect(ended).toMatchObject({ timedOut: false, endedBy, remark: expect.any(String) });
    expect(ended.transcript[3]).toMatchObject({ role: 'tool', content: '[exit code 0]' });
    expect(await work()).toEqual(ended);
    expect(model.chats()).toHaveLength(2);
  });

  test("a tool's output that overflows the context", async () => {
    const { model, sandbox, work } = await scene(TOUCH);
    model.contextTokens = 2048;
    sandbox.job = async () => ({ code: 0, secs: 1, output: 'usage: git clone\n'.repeat(500) });
    expect(await work()).toMatchObject({ endedBy: 'out_of_context', remark: expect.stringContaining('2048 tokens') });
  });

  test('the cap on turns', async () => {
    const { work } = await scene(TOUCH, TOUCH, TOUCH);
    expect(await work()).toMatchObject({ timedOut: false, endedBy: 'out_of_turns' });
  });

  test('a sandbox that it wrecked, though not one that was lost', async () => {
    const { sandbox, work } = await scene(TOUCH);
    sandbox.job = () => Promise.reject(new SandboxWrecked('The shell is gone.'));
    const ended = await work();
    expect(ended).toMatchObject({ endedBy: 'wrecked_sandbox', remark: 'The shell is gone.' });
    expect(ended.transcript.at(-1)).toMatchObject(TOUCH);

    sandbox.job = () => Promise.reject(new Error('Lost.'));
    await expect(work()).rejects.toThrow('Lost.');
  });
});

describe("a provider's trouble is not measured", () => {
  const finishes = (finish_reason) => answers({ message: { content: 'Half a' }, finish_reason });

  test.for([
    ['finish_reason error', 'the task', finishes('error'), 'finish_reason: error'],
    ['a lack of resources', 'the task', finishes('insufficient_system_resource'), 'insufficient_system_resource'],
    ['an error inside a 200', 'the task', complaint(200, 'Upstream fell over.', 502), 'Upstream fell over.'],
    ['a dropped connection', 'the task', 'drop', 'unreachable'],
    ['a request too large for the rate limit', 'the task', complaint(429, 'Request too large'), 'Request too large'],
    ['a 400 in a list', 'the task', { status: 400, body: [{ error: { message: 'Odd.' } }] }, 'HTTP 400 (Odd.)'],
    ['a 422 in plain text', 'the task', { status: 422, body: `Odd ${API_KEY}` }, 'HTTP 422 (Odd [secret])'],
    [
      'a wait in the body',
      'the task',
      { status: 429, body: [{ error: { details: [{ retryDelay: '34s' }] } }] },
      'wait 34s',
    ],
    ['a bad key', 'the sweep', complaint(401, `${API_KEY} is wrong`), '([secret] is wrong), and rejected the key'],
    ['an empty account', 'the sweep', complaint(402, 'Pay.'), 'out of quota'],
    ['a missing model', 'the run', complaint(404, 'No such model.'), 'No such model.'],
  ])('%s costs %s', async ([, cost, fault, words]) => {
    const { model, stored, work } = await scene(TOUCH);
    model.intercept = onSecondTurn(fault);
    const error = await work().catch((thrown) => thrown);
    expect(error.constructor).toBe(
      { 'the task': TaskNotMeasured, 'the run': NotMeasured, 'the sweep': AccountRefused }[cost],
    );
    expect(error.message).toContain(words);
    expect(Object.keys(stored)).toEqual(['turn 0']);
  });
});

describe('what goes back to the model', () => {
  test('is its whole message, reasoning and signatures included', async () => {
    const signed = TOUCH.tool_calls.map((call) => ({ ...call, extra_content: { thought_signature: 'c2ln' } }));
    const message = { content: '', reasoning_content: 'One file is wanted.', tool_calls: signed };
    const { model, work } = await scene(message, says('Done.'));
    await work();
    expect(model.chats()[1].messages[2]).toEqual({ role: 'assistant', ...message });
  });

  test.for([500, 400])('loses its broken arguments if the server answers them with %i', async (status) => {
    const { model, scripts, work } = await scene(BROKEN, TOUCH, says('Done.'));
    const broken = BROKEN.tool_calls[0].function.arguments;
    model.intercept = ({ body }) =>
      body.messages[2]?.tool_calls[0].function.arguments === broken ? complaint(status, 'Oops.') : undefined;
    const { endedBy, transcript } = await work();
    expect([endedBy, scripts]).toEqual(['finished', ['touch ok']]);
    expect(transcript.slice(2, 4)).toMatchObject([BROKEN, { content: expect.stringContaining('takes a JSON object') }]);
  });

  test('says that a call was cut off, and runs only the whole ones', async () => {
    const cutOff = cutOffCall('run_shell', '{"command": "rm -r ');
    const { scripts, work } = await scene(cutOff, { ...TOUCH, finish_reason: 'length' }, says('Done.'));
    const { endedBy, transcript } = await work();
    expect([endedBy, scripts]).toEqual(['finished', ['touch ok']]);
    expect(transcript[3].content).toContain('cut off at the length limit');
  });

  test('does not make an outage after a broken call count against the model', async () => {
    const { model, work } = await scene(BROKEN);
    model.intercept = onSecondTurn({ status: 500 });
    await expect(work()).rejects.toBeInstanceOf(TaskNotMeasured);
  });

  test.for([
    ['no function', { id: 'a', function: null }],
    ['no arguments', { id: 'a', function: { name: 'run_shell' } }],
    ['a NUL in its command', calls(['run_shell', { command: 'a\0b' }]).tool_calls[0]],
  ])('names the mistake in a call with %s', async ([, call]) => {
    const { scripts, work } = await scene({ tool_calls: [call] }, says('Sorry.'));
    expect((await work()).transcript[3].content).toMatch(/Call a function|takes a JSON object/);
    expect(scripts).toEqual([]);
  });
});

test('the last words are the text parts of a reply in parts', async () => {
  const { work } = await scene(
    says([
      { type: 'thinking', thinking: [] },
      { type: 'text', text: 'Done.' },
    ]),
  );
  expect(await work()).toMatchObject({ endedBy: 'finished', summary: 'Done.' });
});

test('tokens are unknown, and not zero, when a reply does not count them', async () => {
  const { model, work, usage } = await scene(TOUCH);
  model.intercept = onSecondTurn({ status: 200, body: { choices: [{ message: says('Done.') }], usage: {} } });
  expect([(await work()).summary, usage().tokens, usage().cost_usd]).toEqual(['Done.', undefined, null]);
});

describe('turns that version 0.1.0 stored', () => {
  const turn = (message, finish_reason) => ({
    secs: 2,
    reply: {
      choice: { index: 0, message: { role: 'assistant', ...message }, finish_reason },
      usage: { prompt_tokens: 5, completion_tokens: 1, total_tokens: 6 },
      standIn: false,
    },
  });

  test('are not paid for again', async () => {
    const { model, stored, work, usage } = await scene(undefined, says('Done.'));
    stored['turn 0'] = turn(TOUCH, 'tool_calls');
    expect([(await work()).summary, usage().tokens]).toEqual(['Done.', { input_tokens: 15, output_tokens: 3 }]);
    expect(model.chats()).toHaveLength(1);
  });

  test('still end in a timeout where no reply came', async () => {
    const { stored, work } = await scene();
    stored['turn 0'] = { secs: 60, reply: null };
    expect(await work()).toMatchObject({ timedOut: true, secs: 60 });
  });

  test('are not measured where the provider broke off', async () => {
    const { stored, work } = await scene();
    stored['turn 0'] = turn(says(''), 'error');
    await expect(work()).rejects.toBeInstanceOf(TaskNotMeasured);
  });
});

describe('a budget', () => {
  test.for([
    [{ maxTokens: 24 }, '24 tokens'],
    [{ maxCost: 0.00005 }, '$0.00005'],
  ])('of %j ends the work as a result, after the tools that were paid for', async ([budget, words]) => {
    const { model, scripts, work, usage } = await scene(TOUCH, TOUCH, TOUCH);
    expect(await work(budget, 'gpt-5')).toMatchObject({
      endedBy: 'out_of_budget',
      remark: expect.stringContaining(words),
    });
    expect(usage()).toMatchObject({ tokens: { input_tokens: 20, output_tokens: 4 }, cost_usd: 0.000065 });
    expect([model.chats().length, scripts.length]).toEqual([2, 2]);
  });

  test('is not spent blindly on a server that reports no usage', async () => {
    const { model, work } = await scene();
    model.intercept = () => answers({ message: TOUCH });
    await expect(work({ maxTokens: 1000 })).rejects.toThrow('no budget can be kept');
    expect(model.chats()).toHaveLength(1);
  });
});

test('the conversation is kept in ATIF too', async () => {
  const { files, work } = await scene(TOUCH, says('Done.'));
  await work();
  expect(files['trajectory.json'].steps).toMatchObject([
    { source: 'system' },
    { source: 'user', message: 'Create a file named ok' },
    { tool_calls: [{ arguments: { command: 'touch ok' } }], observation: { results: [{ content: '[exit code 0]' }] } },
    { source: 'agent', message: 'Done.', metrics: { prompt_tokens: 10 } },
  ]);
});

test.for([
  ['is turned down costs nothing', complaint(503, 'Busy.'), { input_tokens: 10, output_tokens: 2 }],
  ['loses its reply has unknown usage', 'lose-reply', undefined],
])('a call that %s, and the try that it ends keeps its transcript', async ([, fault, tokens]) => {
  const { model, files, work, usage } = await scene(TOUCH, says('Done.'));
  model.intercept = onSecondTurn(fault);
  await expect(work()).rejects.toThrow(TaskNotMeasured);
  expect(usage().tokens).toEqual(tokens);
  expect(files['trajectory.json'].final_metrics.total_prompt_tokens).toBe(tokens?.input_tokens);
  expect(files['trajectory.json'].steps[2].tool_calls).toHaveLength(1);
});
