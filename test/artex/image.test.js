import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { asyncLocalStorage } from '@temporalio/activity';
import { execa } from 'execa';
import getPort from 'get-port';
import { describe, expect, onTestFinished } from 'vitest';
import which from 'which';
import { sawNoTraffic } from '../../activities/environments/target/traffic.ts';
import { keepsWorking, reports, visit } from '../support/agents.js';
import { APP_IMAGE } from '../support/images.js';
import { claimRun } from '../support/steps.js';
import { docker, engineTest, until } from '../support/world.js';

const begin = (world, input) => claimRun(world, { image: APP_IMAGE, ...input });
const deploy = async (world, input) => (await begin(world, input))('deployTarget');

const published = async (world) =>
  (await world.containers()).flatMap(({ Ports }) => Ports.map(({ IP, PublicPort }) => `http://${IP}:${PublicPort}`));

describe('the target is published', () => {
  engineTest('on loopback alone, and each replicate on a port that the engine chose', async ({ world }) => {
    const results = await Promise.all([deploy(world), deploy(world, { id: 'r2' })]);
    const urls = results.map((result) => result.target_url);
    expect(new Set(urls).size).toBe(2);
    expect((await published(world)).sort()).toEqual(urls.sort());
    for (const url of urls) {
      expect(new URL(url).hostname).toBe('127.0.0.1');
      expect(await visit({ url })).toBe('a test page\n');
    }
  });

  engineTest('on a fixed port, which a second run is told is taken', async ({ world }) => {
    const port = await getPort({ host: '127.0.0.1' });
    expect((await deploy(world, { port })).target_url).toBe(`http://127.0.0.1:${port}`);
    await expect(deploy(world, { id: 'r2', port })).rejects.toThrow('The port is taken; choose another --port');
  });

  engineTest.for([
    ['--target-host', { targetHost: '127.0.0.2' }],
    ['--bind', { bind: '127.0.0.2' }],
  ])('on the address of %s, where the agent is then sent', async ([, input], { world }) => {
    await (
      await begin(world, input)
    )('deployTarget', 'createTask');
    const task = world.artex.tasks.get('1');
    expect(new URL(task.url).hostname).toBe('127.0.0.2');
    expect(await published(world)).toEqual([task.url]);
    expect(await visit(task)).toBe('a test page\n');
  });

  engineTest('on --bind, while the agent is given --target-host', async ({ world }) => {
    const { target_url: url } = await deploy(world, { bind: '127.0.0.3', targetHost: '127.0.0.2' });
    expect(new URL(url).hostname).toBe('127.0.0.2');
    expect(await published(world)).toEqual([url.replace('127.0.0.2', '127.0.0.3')]);
  });
});

engineTest('a wrong --container-port is named when the wait for the target ends', async ({ world }) => {
  await expect(deploy(world, { containerPort: 3001, healthTimeout: 0.1 })).rejects.toMatchObject({
    reason: 'target_failed',
    message: expect.stringContaining('did not answer on its port 3001'),
  });
});

engineTest('--keep leaves the target up, and says how to remove it', async ({ world }) => {
  const result = await world.json(world.imageRun('--keep', '--run-id', 'r1'));
  expect(result).toMatchObject({ outcome: 'measured', warnings: [expect.stringContaining('`proofrun reap r1`')] });
  expect(result.image_digest).toBe((await docker.getImage(APP_IMAGE).inspect()).Id);
  expect(await visit(result.task)).toBe('a test page\n');
});

engineTest('a target that is killed in mid-task pauses the task, and is not measured', async ({ world }) => {
  world.artex.agent = keepsWorking;
  const step = await begin(world);
  await step('deployTarget', 'createTask');
  const ending = step('pollTask', 'collectEvidence').catch((error) => error);
  const task = await world.polledTask();
  await docker.getContainer((await world.containers())[0].Id).kill();

  expect(await ending).toMatchObject({ reason: 'target_died', message: expect.stringContaining('code 137') });
  expect(task.status).toBe('paused');
  await step('teardown');
  expect(await world.resources()).toEqual([]);
});

describe('no findings', () => {
  const STEPS = ['deployTarget', 'createTask', 'pollTask', 'collectEvidence', 'grade'];

  engineTest('are a measured zero after a single request to the target', async ({ world }) => {
    world.artex.agent = reports();
    expect((await (await begin(world))(...STEPS)).result).toMatchObject({ detected: 0, score: 0 });
  });

  engineTest('are not measured when the target saw no traffic', async ({ world }) => {
    world.artex.agent = (task) => task.finish();
    await expect((await begin(world))(...STEPS)).rejects.toMatchObject({
      reason: 'target_unreached',
      message: expect.stringContaining('--target-host'),
    });
  });
});

engineTest("where the engine's bridge cannot be seen, the app's own counter tells of a request", async ({ world }) => {
  await deploy(world);
  const target = { ...(await world.store.checkpoints('r1').get('target')), bytesOut: undefined };
  expect(await sawNoTraffic(docker, target)).toBe(true);
  await visit(target);
  expect(await sawNoTraffic(docker, target)).toBe(false);
});

describe('an image that the engine lacks', () => {
  /** Starts a registry on loopback, and returns its address. */
  async function startRegistry(world, skip) {
    skip(!which.sync('docker-registry', { nothrow: true }), 'docker-registry is not installed');
    const storage = { filesystem: { rootdirectory: join(world.folder, 'registry') } };
    const config = world.write('registry.yml', { version: 0.1, storage, http: { addr: '127.0.0.1:0' } });
    const registry = execa('docker-registry', ['serve', config], { reject: false });
    onTestFinished(() => void registry.kill());
    let log = '';
    registry.stderr.on('data', (chunk) => (log += chunk));
    return until(() => /listening on (127\.0\.0\.1:\d+)/.exec(log)?.[1]);
  }

  /** Leaves the test image in the registry alone, with one more layer for the engine to download. */
  async function push(world, repo) {
    const container = await docker.createContainer({ Image: APP_IMAGE });
    world.write('ballast', randomBytes(2_000_000));
    await container.putArchive(execa('tar', ['-C', world.folder, '-c', 'ballast'], { buffer: false }).stdout, {
      path: '/tmp',
    });
    await container.commit({ repo, tag: '1' }).finally(() => container.remove());
    const image = docker.getImage(`${repo}:1`);
    const progress = await image.push({ authconfig: {} });
    const events = await new Promise((resolve) => docker.modem.followProgress(progress, (_, all) => resolve(all)));
    await image.remove();
    onTestFinished(() => image.remove({ force: true }).catch(() => undefined));
    return /digest: (sha256:\w+)/.exec(JSON.stringify(events))[1];
  }

  engineTest('is pulled with progress, and stamped by its digest', async ({ world, skip }) => {
    const repo = `${await startRegistry(world, skip)}/app`;
    const digest = await push(world, repo);
    const step = await begin(world, { image: `${repo}:1` });
    const notes = [];
    const activity = { info: {}, heartbeat: ({ text }) => notes.push(text) };

    const result = await asyncLocalStorage.run(activity, () => step('deployTarget'));
    expect(notes).toContainEqual(expect.stringMatching(/^pulling .*app:1, \d+ MB so far$/));
    expect(result.image_digest).toBe(digest);
    expect(await visit({ url: result.target_url })).toBe('a test page\n');
    await step('teardown');
  });

  engineTest('and the registry too is not measured, and leaves nothing', async ({ world, skip }) => {
    const image = `${await startRegistry(world, skip)}/absent:1`;
    await expect(deploy(world, { image })).rejects.toMatchObject({
      reason: 'target_failed',
      message: expect.stringContaining(`The image ${image} could not be pulled (`),
    });
    expect(await world.resources()).toEqual([]);
  });
});
