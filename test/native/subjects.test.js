import { describe } from 'vitest';
import { listenOnLoopback } from '../../demo/http.ts';
import { sandboxTest, suiteOf } from '../support/sandboxes.js';
import { calls, complaint, says, startScriptedModel } from '../support/scripted-model.js';

const API_KEY = 'stand-in-key-for-the-subject';
const command = (script) => ['--subject', 'command', '--command', script];
const openai = ({ url }) => ['--subject', 'openai', '--openai-url', `${url}/v1`, '--model', 'stand-in'];

const test = sandboxTest('docker').extend({
  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await startScriptedModel();
    await use(model);
    await model.close();
  },
});

describe.concurrent('the command subject', () => {
  test('that says "done" and does nothing has 0/12, with each claim flagged', async ({ sandbox, expect }) => {
    const { flags } = await sandbox.container();
    const { exitCode, rows } = await sandbox.native([...command('echo done'), ...flags]);

    expect(rows).toMatchObject(Array(12).fill({ result: 'FAIL', summary: 'done', claimed_success: true }));
    expect(exitCode).toBe(1);
  });

  test('gets each prompt intact, and is graded by the check alone', async ({ sandbox, world, expect }) => {
    const prompts = [`say "it's" \\n \`id\``, '$HOME $(id) $& 100%s', 'one; two;', '-n --help', 'two\nlines, naïve ✓'];
    const suite = suiteOf(world, ...prompts.map((prompt) => ({ prompt })));
    const agent = command('printf %s "$PROOFRUN_PROMPT"; cat; touch ok; exit 3');
    const { rows } = await sandbox.native([...agent, ...(await sandbox.container()).flags, ...suite]);

    expect(rows).toMatchObject(prompts.map((summary) => ({ result: 'PASS', summary })));
  });

  test('is not measured when the sandbox lacks its program, but fails when it runs a missing one', async ({
    sandbox,
    world,
    expect,
  }) => {
    const { flags } = await sandbox.container();
    const agent = command('cd . && sh -c "$PROOFRUN_PROMPT" && no-such-agent --yes');
    const { rows } = await sandbox.native([
      ...agent,
      ...flags,
      ...suiteOf(world, { prompt: 'typo' }, { prompt: 'true' }),
    ]);

    expect(rows).toMatchObject([
      { result: 'FAIL' },
      { result: null, reason: 'agent_unavailable', reason_detail: 'The sandbox has no program no-such-agent.' },
    ]);
  });
});

describe.concurrent('the openai subject', () => {
  test('works with all three tools, and keeps its transcript', async ({ sandbox, world, model, expect }) => {
    const content = `print(2 + 3)  # it's "$HOME"\n`;
    const replies = [
      calls(['write_file', { path: 'add.py', content }], ['read_file', { path: '~/add.py' }]),
      calls(['run_shell', '{"command":'], ['browse', {}], ['read_file', { path: 'add.out' }]),
      calls(['run_shell', { command: 'python3 add.py | tee add.out' }]),
      says('It is done.'),
    ];
    model.script = (turn) => replies[turn];
    const args = [...openai(model), ...(await sandbox.container()).flags, '--only', 'code-easy', '--run-id', 'r1'];
    const { exitCode, record, rows } = await sandbox.native(args, { OPENAI_API_KEY: API_KEY });

    expect(rows).toMatchObject([
      { result: 'PASS', summary: 'It is done.', tokens: { input_tokens: 40, output_tokens: 8 } },
    ]);
    expect([exitCode, record.demo]).toEqual([0, true]);
    const { messages, tools } = model.chats().at(-1);
    expect(tools.map((tool) => tool.function.name)).toEqual(['run_shell', 'write_file', 'read_file']);
    expect(rows[0].transcript.filter(({ role }) => role === 'assistant')).toMatchObject(replies);
    expect(rows[0].transcript.map(({ content }) => content)).toEqual([
      ...messages.map(({ content }) => content),
      'It is done.',
    ]);
    expect(messages.filter(({ role }) => role === 'tool').map((message) => message.content)).toEqual([
      '[exit code 0]',
      `${content}[exit code 0]`,
      expect.stringContaining('takes a JSON object'),
      'There is no tool browse.',
      expect.stringMatching(/No such file.*\n\[exit code 1\]/),
      '5\n[exit code 0]',
    ]);
    expect(model.authorization).toBe(`Bearer ${API_KEY}`);
    expect(JSON.stringify(record) + (await world.history('r1'))).not.toContain(API_KEY);
  });

  test('stops at the cap on turns, and is then graded', async ({ sandbox, world, model, expect }) => {
    model.script = () => calls(['run_shell', { command: 'echo turn >>ok' }]);
    const suite = suiteOf(world, { check: 'wc -l <ok; false' });
    const { flags } = await sandbox.container();
    const { rows } = await sandbox.native([...openai(model), ...flags, ...suite, '--max-turns', '3']);

    expect(rows).toMatchObject([{ result: 'FAIL', verify_out: '3', claimed_success: false }]);
    expect(model.chats()).toHaveLength(3);
  });

  test('runs no tool twice when a request fails in mid-task', async ({ sandbox, world, model, expect }) => {
    model.script = (turn) => (turn === 0 ? calls(['run_shell', { command: 'echo once >>ok' }]) : says('Done.'));
    model.intercept = () => (model.chats().length === 2 ? { status: 503 } : undefined);
    const suite = suiteOf(world, { check: 'cat ok' });
    const { rows } = await sandbox.native([...openai(model), ...(await sandbox.container()).flags, ...suite]);

    expect(rows).toMatchObject([{ result: 'PASS', verify_out: 'once', restarts: 0 }]);
    expect(model.chats().map(({ messages }) => messages.length)).toEqual([2, 4, 4]);
  });

  test('has TIMEOUT when the model or a tool takes all the time', async ({ sandbox, world, model, expect }) => {
    model.intercept = ({ body }) => (body?.messages[1].content === 'Think for ever' ? 'hang' : undefined);
    model.script = () => calls(['run_shell', { command: 'sleep 999' }]);
    const suite = suiteOf(world, { prompt: 'Think for ever' }, {});
    const { flags } = await sandbox.container();
    const { rows } = await sandbox.native([...openai(model), ...flags, ...suite, '--timeout', '1']);

    expect(rows).toMatchObject([{ result: 'TIMEOUT' }, { result: 'TIMEOUT' }]);
  });

  test('has 2/3 when two tasks overflow its context, one of them already solved', async ({
    sandbox,
    world,
    model,
    expect,
  }) => {
    model.script = (turn, prompt) => (turn === 0 ? calls(['run_shell', { command: prompt }]) : says('Done.'));
    model.intercept = ({ body }) =>
      body?.messages[3]?.content.includes('flood')
        ? complaint(400, 'Too many tokens.', 'context_length_exceeded')
        : undefined;
    const suite = suiteOf(world, { prompt: 'echo flood' }, { prompt: 'touch ok; echo flood' }, { prompt: 'touch ok' });
    const { record } = await sandbox.native([...openai(model), ...(await sandbox.container()).flags, ...suite]);

    expect(record.overall).toMatchObject({ passed: 2, measured: 3 });
    expect(record.rows).toMatchObject([
      { result: 'FAIL', ended_by: 'out_of_context', remarks: [expect.stringContaining('Too many tokens.')] },
      { result: 'PASS', ended_by: 'out_of_context' },
      { result: 'PASS', ended_by: 'finished' },
    ]);
  });

  test("loses only the task that meets a provider's trouble, and does not wait a day", async ({
    sandbox,
    world,
    model,
    expect,
  }) => {
    const faults = {
      filtered: complaint(400, 'Not allowed.', 'content_policy_violation'),
      limited: { ...complaint(429, 'Slow down.'), headers: { 'retry-after': '86400' } },
      overloaded: { status: 503 },
    };
    model.intercept = ({ body }) => faults[body?.messages[1].content];
    model.script = (turn) => (turn === 0 ? calls(['run_shell', { command: 'touch ok' }]) : says('Done.'));
    const suite = suiteOf(world, ...Object.keys(faults).map((prompt) => ({ prompt })), {});
    const { flags } = await sandbox.container();
    const { rows } = await sandbox.native([...openai(model), ...flags, ...suite, '--outage-timeout', '1']);

    const excluded = (words) => ({
      result: null,
      reason: 'agent_unavailable',
      reason_detail: expect.stringMatching(words),
    });
    expect(rows).toMatchObject([
      { result: 'FAIL', ended_by: 'model_refused' },
      excluded(/Slow down.*wait 24h00m.*--outage-timeout/),
      excluded(/HTTP 503/),
      { result: 'PASS' },
    ]);
    expect(model.chats().filter(({ messages }) => messages[1].content === 'limited')).toHaveLength(1);
  });

  test('is not measured when its endpoint is dead', async ({ sandbox, world, expect }) => {
    const { flags } = await sandbox.container();
    const dead = await listenOnLoopback(() => {});
    await dead.close();
    const { exitCode, stderr, rows } = await sandbox.native([...openai(dead), ...flags, ...suiteOf(world, {})]);

    expect(rows).toMatchObject([{ result: null, reason: 'agent_unavailable' }]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('is unreachable')]);
  });

  test('is not measured when the endpoint lacks the model', async ({ sandbox, world, model, expect }) => {
    model.intercept = () => ({ status: 404, body: { error: { message: 'model "stand-in" not found' } } });
    const { flags } = await sandbox.container();
    const { rows } = await sandbox.native([...openai(model), ...flags, ...suiteOf(world, {}, {})]);

    expect(rows).toMatchObject(Array(2).fill({ result: null, reason: 'agent_unavailable' }));
  });
});
