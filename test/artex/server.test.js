// What belongs to the ARTEX server and not to one task: its version, its reporter and its assets.
import { describe, expect, onTestFinished } from 'vitest';
import { createActivities } from '../../activities/index.ts';
import { startArtexStandIn } from '../../demo/artex/server.ts';
import { startPracticeApp } from '../../demo/practice-app.ts';
import { readAccess } from '../../worker/settings.ts';
import { keepsWorking, NOTE_FINDING, reports } from '../support/agents.js';
import { claimRun } from '../support/steps.js';
import { test } from '../support/world.js';

const COLLECT = ['deployTarget', 'createTask', 'pollTask', 'collectEvidence', 'stopTask'];

const begin = (world, input) => claimRun(world, { corpusUrl: world.app.url, ...input });

async function replaceArtex(world, options) {
  world.artex = await startArtexStandIn({ agent: reports(NOTE_FINDING), ...options });
  world.env.ARTEX_BASE = world.artex.url;
  onTestFinished(world.artex.close);
}

test.for(['v0.3.2', 'dev'])(
  'an ARTEX of v0.3.2 that calls itself %s is refused for free',
  async (version, { world }) => {
    await replaceArtex(world, { version: 'v0.3.2' });
    world.artex.intercept = ({ path }) => (path === '/api/health' ? { status: 200, body: { version } } : undefined);
    await expect(begin(world)).rejects.toMatchObject({
      name: 'Refusal',
      message: expect.stringContaining('newer than v0.3.2'),
    });
    expect(world.judge.requests).toEqual([]);
    expect(world.artex.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  },
);

describe("the model that writes the findings' reports", () => {
  const profilesWith = (defaultModel) => [
    { id: 1, model: defaultModel, isDefault: true },
    { id: 2, model: 'glm-5.3' },
    { id: 3, model: 'deepseek-chat' },
  ];

  test('may not judge, though the chain names another profile', async ({ world }) => {
    await replaceArtex(world, { profiles: profilesWith(world.judge.model) });
    await expect(begin(world, { llmProfiles: [2] })).rejects.toThrow("profile 1, which writes the findings' reports");
    expect(world.judge.requests).toEqual([]);
  });

  test('is stamped when it is allowed to judge', async ({ world }) => {
    await replaceArtex(world, { profiles: profilesWith(world.judge.model) });
    const step = await begin(world, { llmProfiles: [2], allowSelfJudge: true });
    expect(await step(...COLLECT, 'grade')).toMatchObject({
      subject_models_observed: ['glm-5.3'],
      reporter_model: world.judge.model,
      self_judge_allowed: true,
    });
  });

  test("is the reporter's own binding if it has one, which frees the default profile to judge", async ({ world }) => {
    await replaceArtex(world, { profiles: profilesWith(world.judge.model), agents: { reporter: 3 } });
    const step = await begin(world, { llmProfiles: [2] });
    expect(await step(...COLLECT, 'grade')).toMatchObject({ reporter_model: 'deepseek-chat', result: { detected: 1 } });
  });

  test('may not judge when it became the default after preflight', async ({ world }) => {
    const profiles = profilesWith('writer');
    await replaceArtex(world, { profiles });
    const step = await begin(world, { llmProfiles: [2] });
    profiles[0].model = world.judge.model;
    await expect(step(...COLLECT, 'grade')).rejects.toMatchObject({ reason: 'self_judge' });
  });

  test('may not judge a regrade', async ({ world }) => {
    await replaceArtex(world, { profiles: profilesWith('writer') });
    const step = await begin(world, { llmProfiles: [2] });
    await step(...COLLECT, 'grade');
    await world.store.runs.finish('r1', { outcome: 'measured' });
    const steps = createActivities({ ...readAccess({}, world.env), store: world.store, host: 'here' });
    const regrade = steps.preflightRegrade('r2', { id: 'r1', judgeModel: 'writer', outRoot: world.folder });
    await expect(regrade).rejects.toThrow('The judge writer is also');
  });
});

test('a purge spares the assets of a trial that runs at the same address, and the last leaves none', async ({
  world,
}) => {
  const otherApp = await startPracticeApp();
  onTestFinished(otherApp.close);
  const first = await begin(world);
  const second = await begin(world, { id: 'r2', corpusUrl: otherApp.url });
  await first(...COLLECT);
  world.artex.agent = keepsWorking;
  await second('deployTarget', 'createTask');

  await first('purgeSubject');
  expect([...world.artex.assets.keys()]).toEqual(['127.0.0.1', new URL(otherApp.url).host]);

  world.artex.tasks.get('2').finish();
  await second(...COLLECT, 'purgeSubject');
  const { assets, companies, tasks } = world.artex;
  expect([assets.size, companies.size, tasks.size]).toEqual([0, 0, 0]);
});
