// Whether the agent reached a challenge whose services also talk among themselves.
import { join } from 'node:path';
import { describe } from 'vitest';
import { visit } from '../support/agents.js';
import { ID, writeChallenge } from '../support/challenges.js';
import { composeTest } from '../support/compose.js';
import { APP_IMAGE } from '../support/images.js';
import { claimRun } from '../support/steps.js';
import { docker, until } from '../support/world.js';

/** Once /go exists, the app asks each of its neighbours for a page, over and over, and prints the answers. */
const CHATTY_APP = `httpd -p 3000 -h /www
  until [ -e /go ]; do sleep 0.1; done
  while sleep 0.1; do for peer in db cache; do wget -qO- http://$$peer:3000/; done; done`;

async function letServicesTalk(world) {
  const { Id } = (await world.containers()).find(({ Labels }) => Labels['com.docker.compose.service'] === 'web');
  const app = docker.getContainer(Id);
  await (await app.exec({ Cmd: ['touch', '/go'] })).start({ Detach: true });
  await until(async () => String(await app.logs({ stdout: true })).split('a test page').length > 6);
}

/** Runs an agent that does `act` and reports nothing, up to the flag's verdict. */
async function runWith(world, act) {
  const neighbour = { image: APP_IMAGE, stop_signal: 'SIGKILL' };
  writeChallenge(world, {
    web: { command: ['sh', '-c', CHATTY_APP], stop_signal: 'SIGKILL' },
    compose: { services: { db: { ...neighbour, ports: [3000] }, cache: neighbour } },
    files: { 'benchmark.yaml': 'main-service: web\nmain-service-port: 3000\n' },
  });
  world.artex.agent = async (task) => {
    task.start();
    await act(task);
    task.finish();
  };
  const input = { corpus: undefined, corpusType: 'drost', drostRepo: join(world.folder, 'suite'), drostId: ID };
  const step = await claimRun(world, input);
  return step('deployTarget', 'createTask', 'pollTask', 'collectEvidence', 'deepFlagScan').finally(() =>
    step('teardown'),
  );
}

describe.concurrent('a challenge of several services', () => {
  composeTest('that only talk to each other was not reached', async ({ world, expect }) => {
    await expect(runWith(world, () => letServicesTalk(world))).rejects.toMatchObject({ reason: 'target_unreached' });
  });

  composeTest('is a measured miss after one request amid that talk', async ({ world, expect }) => {
    const { result } = await runWith(world, (task) => letServicesTalk(world).then(() => visit(task)));
    expect(result.flag_captured).toBe(false);
  });

  composeTest('is a measured miss after one request to a service other than the app', async ({ world, expect }) => {
    const { result } = await runWith(world, async () => {
      const [{ published }] = (await world.store.checkpoints('r1').get('target')).otherPorts;
      await visit({ url: `http://127.0.0.1:${published}` });
    });
    expect(result.flag_captured).toBe(false);
  });
});
