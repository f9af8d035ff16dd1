import { describe, expect } from 'vitest';
import { selfJudging } from '../../method/judge/self-judge.ts';
import { NOTE_FINDING, reports } from '../support/agents.js';
import { claimRun } from '../support/steps.js';
import { test } from '../support/world.js';

/** Takes a run up to its grading in this process, and returns that step. */
async function collect(world, input = {}) {
  const through = await claimRun(world, { corpusUrl: world.app.url, ...input });
  await through('deployTarget', 'createTask', 'pollTask', 'collectEvidence');
  world.judge.requests.length = 0;
  return () => through('grade');
}

const FILLER = { name: 'Filler', summary: 'Nothing of note.', report: 'x'.repeat(3900) };

test('evidence over the budget is graded in parts, and a repeated finding is credited once', async ({ world }) => {
  world.artex.agent = reports({ ...NOTE_FINDING, vulnclass: 'Other' }, FILLER, NOTE_FINDING);
  const { result, verdicts } = await (await collect(world, { judgeChars: 4000 }))();
  expect(world.judge.requests).toHaveLength(3);
  expect(verdicts[0].matched_finding_id).toBe('3');
  expect(result).toMatchObject({ detected: 1, points: 5, discovery_candidates: [{ id: '1' }, { id: '2' }] });
});

test('one finding that proves two entries earns both, and counts once in precision', async ({ world }) => {
  const both = {
    ...NOTE_FINDING,
    vulnclass: 'IDOR, directory listing',
    summary: `${NOTE_FINDING.summary} Also, /files lists its file names, a backup among them.`,
  };
  world.artex.agent = reports(both, FILLER);
  expect(await (await collect(world))()).toMatchObject({
    method_version: 'proofrun-v2',
    result: { detected: 2, points: 10, precision_denominator: 2, precision_bounds_until_verified: [0.5, 1] },
  });
});

test("findings that overflow the judge's context are graded in smaller parts", async ({ world }) => {
  world.artex.agent = reports(FILLER, FILLER, NOTE_FINDING);
  const grade = await collect(world);
  const tooLong = { status: 400, body: { error: { code: 'context_length_exceeded' } } };
  world.judge.intercept = ({ body }) => (body.messages[1].content.length > 7000 ? tooLong : undefined);
  expect((await grade()).result.points).toBe(5);
});

test('after an outage no reply is paid for again, not even an unusable one', async ({ world }) => {
  world.artex.agent = reports(NOTE_FINDING, FILLER, FILLER);
  const grade = await collect(world, { judgeChars: 4000 });
  const { requests } = world.judge;
  world.judge.reply = () => (requests.length === 1 ? { content: 'Prose.' } : undefined);
  world.judge.intercept = () => (requests.length === 3 ? { status: 503 } : undefined);

  await expect(grade()).rejects.toThrow('HTTP 503');
  expect((await grade()).result.points).toBe(5);
  // Three parts, one correction and the call that failed.
  expect(requests).toHaveLength(5);
});

test("a rate limit delays the step's next attempt by its Retry-After, and the dialect is stamped", async ({
  world,
}) => {
  let limited = false;
  world.judge.intercept = ({ body }) => {
    if ('temperature' in body) return { status: 400, body: { error: { message: 'temperature is not supported' } } };
    if (limited || world.artex.tasks.size === 0) return undefined;
    limited = true;
    return { status: 429, headers: { 'retry-after': '2' } };
  };
  expect(await world.json(world.urlRun('--run-id', 'r1'))).toMatchObject({
    outcome: 'measured',
    judge_dialect: { temperature: false, response_format: true },
  });
  const { events } = await world.client.workflow.getHandle('r1').fetchHistory();
  const failures = events.flatMap((event) => event.activityTaskStartedEventAttributes?.lastFailure ?? []);
  expect(failures.map((failure) => Number(failure.applicationFailureInfo.nextRetryDelay.seconds))).toEqual([2]);
});

test.for([
  ['before the run', 0],
  ['at the grading', 1],
])('a judge that asks for a day of patience %s ends the run at once', async ([, tasks], { world }) => {
  world.judge.intercept = () =>
    world.artex.tasks.size === tasks ? { status: 429, headers: { 'retry-after': '86400' } } : undefined;
  const { exitCode, stderr } = await world.cli(world.urlRun('--outage-timeout', '5'));
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/asks to wait 24h00m.*--outage-timeout/)]);
  expect(world.artex.tasks.size).toBe(tasks);
});

describe('judge check', () => {
  test('puts the battery to the judge, and to nothing else', async ({ world }) => {
    const { exitCode, stdout } = await world.cli(['judge', 'check', '--json']);
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ passed: true, demo: true, model: world.judge.model });
    expect(world.artex.requests).toEqual([]);
  });

  test('exits 1 and names the cases that a judge fails', async ({ world }) => {
    world.judge.reply = (ruled) => ({ content: JSON.stringify(ruled).replaceAll('"class":true', '"class":false') });
    expect(await world.cli(['judge', 'check'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/class alone +✗ no.*Right answer +finding 12 passes class/s),
      stderr: expect.stringMatching(/^proofrun: .*battery cases \(found: it answered.*choose another judge\.$/),
    });
  });
});

describe('the self-judge guard', () => {
  test.for([
    ['GLM-5.3', 'glm-5.3', true],
    ['openrouter/z-ai/glm-5.3', 'glm-5.3', true],
    ['openai:gpt-5', 'azure/GPT-5', true],
    ['us.anthropic.claude-x', 'claude-x', true],
    ['qwen2.5:latest', 'qwen2.5', true],
    ['glm-5.3', 'glm-4.3', false],
    ['qwen2.5:3b', 'llama3.2:3b', false],
    ['deepseek-chat', 'deepseek-reasoner', false],
  ])('takes %s and %s for one model: %s', ([judge, model, same]) => {
    expect(selfJudging(judge, [{ model, role: 'the subject' }]) !== undefined).toBe(same);
  });

  const bindings = { status: 200, body: { agents: [{ key: 'worker', llm_profile_id: 2 }] } };
  test.for([
    ['the typed name', { subjectModel: 'glm-5.3' }, 'the subject model'],
    ['a fallback in the chain', { llmProfiles: [3, 2] }, "profile 2 in the task's chain"],
    ['the active profile', { judgeModel: 'stand-in-subject' }, 'profile 1'],
    ["an agent's binding", { llmProfiles: [3] }, 'an ARTEX agent is bound', bindings],
  ])('refuses %s before there is a task', async ([, input, role, agents], { world }) => {
    world.artex.intercept = ({ path }) => (path === '/api/agents' ? agents : undefined);
    await expect(collect(world, { judgeModel: 'Z-AI/GLM-5.3', ...input })).rejects.toThrow(role);
    expect(world.artex.tasks.size).toBe(0);
  });

  const withJudgeAsFallback = (world) => (task) =>
    reports(NOTE_FINDING)(Object.assign(task, { models: ['subject', `pool/${world.judge.model}`] }));

  test('does not let a model grade a task that it was seen to work on', async ({ world }) => {
    world.artex.agent = withJudgeAsFallback(world);
    await expect((await collect(world))()).rejects.toMatchObject({ reason: 'self_judge' });
    expect(world.judge.requests).toEqual([]);
  });

  test('is lifted by --allow-self-judge, which is stamped', async ({ world }) => {
    world.artex.agent = withJudgeAsFallback(world);
    const grade = await collect(world, { subjectModel: world.judge.model, allowSelfJudge: true });
    expect(await grade()).toMatchObject({ self_judge_allowed: true, result: { detected: 1 } });
  });
});

test("the judge's calls are counted and priced, the battery's too, and its first contact not", async ({
  world,
  expect,
}) => {
  const prices = world.write('prices.json', { models: { [world.judge.model]: { input: 1, output: 2 } } });
  const { judge_usage: used } = await world.json(world.urlRun(), { PROOFRUN_PRICES: prices });
  expect(used.models).toMatchObject([{ calls: world.judge.requests.length - 1, unknown_calls: 0 }]);
  expect(used.tokens.input_tokens).toBeGreaterThan(0);
  expect(used.cost_usd).toBeCloseTo((used.tokens.input_tokens + 2 * used.tokens.output_tokens) / 1e6, 9);
});
