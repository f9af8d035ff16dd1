// Ways in which ARTEX misleads a naive harness, put to the workflow's steps in this process.
import { describe, expect, onTestFinished } from 'vitest';
import { startArtexStandIn } from '../../demo/artex/server.ts';
import { loadResult } from '../../store/results.ts';
import { keepsWorking, NOTE_FINDING, reports } from '../support/agents.js';
import { claimRun } from '../support/steps.js';
import { test, until } from '../support/world.js';

const STEPS = ['deployTarget', 'createTask', 'pollTask', 'collectEvidence', 'stopTask', 'grade'];

const begin = (world, input) => claimRun(world, { corpusUrl: world.app.url, ...input });
const run = async (world, input) => (await begin(world, input))(...STEPS);

async function replaceArtex(world, options) {
  world.artex = await startArtexStandIn({ agent: reports(NOTE_FINDING), ...options });
  world.env.ARTEX_BASE = world.artex.url;
  onTestFinished(world.artex.close);
}

const firstTask = (world) => world.artex.tasks.get('1');
const isPoll = ({ path }) => /^\/api\/tasks\/\d+$/.test(path);
const isTaskPost = ({ method, path }) => method === 'POST' && path === '/api/tasks';

/** Does one of `changes` to the task before each look at it. */
function atEachPoll(world, ...changes) {
  world.artex.intercept = (request) => void (isPoll(request) && changes.shift()?.(firstTask(world)));
}

test.for(['fork', 'upstream'])('a run on the %s server is graded and stamped', async (version, { world }) => {
  await replaceArtex(world, { version });
  const result = await run(world, { llmProfiles: '3,2', taskTimeout: 1234 });

  expect(firstTask(world)).toMatchObject({ profileIds: [3, 2], timeoutSeconds: 1234, sourceTaskIds: [] });
  expect(result).toMatchObject({
    task_status: 'done',
    subject_model: 'subject',
    subject_models_observed: ['deepseek-chat'],
    llm_profiles: '3,2',
    profile_chain: [{ model: 'deepseek-chat' }, { model: 'glm-5.3' }],
    tokens: { input_tokens: 1000, output_tokens: 100 },
    result: { detected: 1, points: 5 },
  });
  expect(JSON.stringify(await world.store.runs.get('r1'))).not.toMatch(/stand-in-(key|token)/);
});

describe('the task', () => {
  test('has the four quality gates in its goal, and nothing of the ground truth', async ({ world }) => {
    await run(world);
    const { goal, description } = firstTask(world);
    for (const gate of [/executed PoC/i, /measured impact.*denominator/i, /proof basis/i, /zero findings is a valid/i])
      expect(goal).toMatch(gate);
    expect(goal).toContain(`Look over the practice app at ${world.app.url} `);
    expect(`${goal} ${description}`).not.toMatch(/IDOR|\/notes|PRACTICE-/);
  });

  test('aims at the target even when the template names another URL first', async ({ world }) => {
    const entry = { id: 'A', title: 'A', cwe: '', classes: [], components: [], mechanism_keywords: [], proof_hint: '' };
    const template = `Read ${world.app.url}/about, then test {url}.`;
    await run(world, { corpus: world.write('own.json', { task_goal_template: template, findings: [entry] }) });
    expect(firstTask(world).url).toBe(world.app.url);
  });

  test('of each replicate has a company of its own, and only its own findings', async ({ world }) => {
    await run(world);
    const { findings } = await run(world, { id: 'r2' });
    expect([...world.artex.tasks.values()].map((task) => task.companyIds)).toEqual([[1], [2]]);
    expect(findings.map(({ id }) => id)).toEqual(['2']);
  });

  test('is adopted after a lost reply on a server that drops names, and a twin is paused', async ({ world }) => {
    await replaceArtex(world, { version: 'upstream', agent: keepsWorking });
    const step = await begin(world);
    world.artex.intercept = (request) => (isTaskPost(request) ? 'lose-reply' : undefined);
    await expect(step('deployTarget', 'createTask')).rejects.toThrow('unreachable');
    world.artex.intercept = undefined;
    await fetch(`${world.artex.url}/api/tasks`, {
      method: 'POST',
      headers: { authorization: `Bearer ${world.artex.token}` },
      body: JSON.stringify(world.artex.requests.find(isTaskPost).body),
    });

    expect((await step('createTask')).task.id).toBe('1');
    expect([...world.artex.tasks.values()].map((task) => task.status)).toEqual(['running', 'paused']);
  });

  test('that had to be posted again is kept, though the list does not show it yet', async ({ world }) => {
    const step = await begin(world);
    world.artex.intercept = (request) => (isTaskPost(request) ? 'drop' : undefined);
    await expect(step('deployTarget', 'createTask')).rejects.toThrow('unreachable');
    world.artex.intercept = ({ method, path }) =>
      method === 'GET' && path === '/api/tasks' ? { status: 200, body: { tasks: [] } } : undefined;
    expect((await step('createTask')).task.id).toBe('1');
  });
});

describe('evidence', () => {
  test('reaches the judge whole, class and PoC included', async ({ world }) => {
    const long = { ...NOTE_FINDING, summary: `${'s'.repeat(5000)} end`, report: `${'r'.repeat(20_000)} end` };
    world.artex.agent = reports(long);
    await run(world);
    const { messages } = world.judge.requests.at(-1).body;
    expect(JSON.parse(messages[1].content).untrusted_findings).toMatchObject([long]);
  });

  test('includes a report that is written after the task has ended', async ({ world }) => {
    world.artex.agent = reports({ ...NOTE_FINDING, report: '' });
    let reads = 0;
    world.artex.intercept = ({ path }) => {
      if (path.includes('context_task') && ++reads === 3) firstTask(world).findings[0].report = 'Late.';
    };
    expect(await run(world, { reportWait: 9999 })).toMatchObject({ findings: [{ report: 'Late.' }], warnings: [] });
  });

  test('is graded without a report that never comes, and the result says so', async ({ world }) => {
    world.artex.agent = reports({ ...NOTE_FINDING, report: '' });
    expect(await run(world, { reportWait: 0.1 })).toMatchObject({
      result: { detected: 1 },
      warnings: [expect.stringContaining('1 valid finding(s) had no report')],
    });
  });

  test('that is invalid is stored and named, but never put to the judge', async ({ world }) => {
    world.artex.agent = reports({ ...NOTE_FINDING, summary: ' ', report: '' });
    expect((await run(world)).result).toMatchObject({ detected: 0, invalid_findings_excluded: ['1'] });
    expect(JSON.stringify(world.judge.requests)).not.toContain(NOTE_FINDING.name);
  });

  test('survives usage records that cannot be read', async ({ world }) => {
    world.artex.intercept = ({ path }) => (path.includes('by-model') ? { status: 500 } : undefined);
    expect(await run(world)).toMatchObject({ tokens: null, subject_models_observed: null, result: { detected: 1 } });
  });
});

describe('an agent that had a fair try is measured', () => {
  test('when it is done and found nothing', async ({ world }) => {
    world.artex.agent = reports();
    expect(await run(world)).toMatchObject({ task_status: 'done', result: { detected: 0, score: 0 } });
  });

  test('when it runs out of time', async ({ world }) => {
    world.artex.agent = keepsWorking;
    atEachPoll(world, undefined, (task) => task.finish('timeout'));
    expect(await run(world)).toMatchObject({ task_status: 'timeout', result: { detected: 1 } });
  });

  test('when it overruns and is paused for it, even if the reply to that is lost', async ({ world }) => {
    world.artex.agent = (task) => keepsWorking(Object.assign(task, { timeoutSeconds: 0 }));
    const faults = ['lose-reply'];
    world.artex.intercept = ({ path }) => (path.endsWith('/control') ? faults.shift() : undefined);
    const step = await begin(world, { taskTimeout: 1, wrapUpTimeout: 0.01 });
    await step('deployTarget', 'createTask', 'pollTask');
    expect(firstTask(world).status).toBe('paused');
    expect(await step(...STEPS)).toMatchObject({
      result: { detected: 1 },
      warnings: [expect.stringContaining('overran')],
    });
  });

  test('when it queued for longer than its whole budget', async ({ world }) => {
    world.artex.agent = async (task) => {
      task.status = 'queued';
      await until(() => world.artex.requests.filter(isPoll).at(-1)?.at > task.createdAt.getTime() + 1500);
      await reports(NOTE_FINDING)(Object.assign(task, { timeoutSeconds: 0 }));
    };
    expect((await run(world, { taskTimeout: 1, wrapUpTimeout: 0.01 })).result.detected).toBe(1);
  });
});

describe('an agent that had no fair try is not measured', () => {
  async function expectUnfair(world, input, reason, words) {
    await expect(run(world, input)).rejects.toMatchObject({ reason, message: expect.stringContaining(words) });
    expect((await loadResult(world.store, 'r1')).result).toMatchObject({ detected: null, score: null });
    expect(firstTask(world)?.status ?? 'gone').toMatch(/paused|failed|timeout|gone/);
  }

  test('when ARTEX has no usable model', async ({ world }) => {
    await replaceArtex(world, { profiles: [] });
    await expectUnfair(world, {}, 'agent_never_started', 'no usable model');
  });

  test.for(['created', 'queued'])('when its task stays %s', async (status, { world }) => {
    world.artex.agent = (task) => void (task.status = status);
    await expectUnfair(world, { startTimeout: 0.1 }, 'agent_never_started', `still ${status}`);
  });

  test('when its chain is exhausted, though the task shows as running', async ({ world }) => {
    world.artex.agent = keepsWorking;
    atEachPoll(world, undefined, (task) => (task.failoverState = 'chain_exhausted'));
    await expectUnfair(world, { llmProfiles: [2] }, 'models_exhausted', 'out of quota');
    expect((await loadResult(world.store, 'r1')).findings).toMatchObject([NOTE_FINDING]);
  });

  test('when its task failed', async ({ world }) => {
    world.artex.agent = (task) => task.finish('failed');
    await expectUnfair(world, {}, 'agent_failed', 'failed');
  });

  test('when its task was paused until ARTEX timed it out', async ({ world }) => {
    world.artex.agent = keepsWorking;
    const becomes = (status) => (task) => (task.status = status);
    atEachPoll(world, undefined, becomes('paused'), becomes('timeout'));
    await expectUnfair(world, {}, 'agent_interrupted', 'was paused');
  });

  test.for([
    ['paused', (task) => task.pause()],
    ['waiting for an approval', (task) => task.approvals.push({ status: 'pending' })],
  ])('when its task stays %s', async ([words, hold], { world }) => {
    world.artex.agent = (task) => keepsWorking(Object.assign(task, { timeoutSeconds: 0 }));
    atEachPoll(world, undefined, hold);
    const step = await begin(world, { taskTimeout: 1, wrapUpTimeout: 0.01 });
    await expect(step(...STEPS)).rejects.toMatchObject({
      reason: 'agent_interrupted',
      message: expect.stringContaining(words),
    });
  });

  test('when its task is deleted', async ({ world }) => {
    world.artex.agent = keepsWorking;
    atEachPoll(world, undefined, (task) => world.artex.tasks.delete(task.id));
    await expectUnfair(world, {}, 'agent_interrupted', 'was deleted');
  });

  test("when the user's own app goes down under it", async ({ world }) => {
    world.artex.agent = keepsWorking;
    atEachPoll(world, undefined, () => world.app.close());
    await expectUnfair(world, {}, 'target_died', 'stopped accepting connections');
  });
});
