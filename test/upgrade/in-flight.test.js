// Runs that a release was in the middle of when its worker died, taken up by today's CLI.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe } from 'vitest';
import { engineTest, test, until } from '../support/world.js';
import { askedOfOthers } from './in-flight/asked.js';
import { restoreFlight } from './in-flight/restore.js';
import { expectPromiseKept } from './promised.js';
import { RECORDED, versionsWith } from './recordings.js';

const flights = versionsWith('in-flight').flatMap((version) =>
  readdirSync(join(RECORDED, version, 'in-flight')).map((scene) => join(version, 'in-flight', scene)),
);
const isNative = (folder) => folder.includes('native');

/** Resumes the run, and lets its agent finish only after today's worker has been on the open step for a while. */
async function resumeToTheEnd({ world, expect }, { id, histories, release, ending }) {
  const describeWorkflow = (workflowId) => world.client.workflow.getHandle(workflowId).describe();
  const stepIsTakenUp = async () =>
    (await Promise.all(Object.keys(histories).map(describeWorkflow))).some(({ raw }) =>
      raw.pendingActivities.some((step) => step.lastHeartbeatTime),
    );
  const { runId } = await describeWorkflow(id);

  const resumed = world.cli(['resume', id, '--json']);
  await until(async () => resumed.exitCode !== null || (await stepIsTakenUp()));
  await sleep(2000);
  expect(resumed.exitCode, 'the run ended while its agent was at work').toBeNull();
  await release();

  const { stdout, stderr } = await resumed;
  expect(stdout, stderr).not.toBe('');
  const result = JSON.parse(stdout);
  expect(result, stdout).toMatchObject(ending.result);
  expect(await describeWorkflow(id)).toMatchObject({ runId, status: { name: 'COMPLETED' } });
  expectPromiseKept('csv', ending.csv, (await world.cli(['report', id, '--format', 'csv'])).stdout);
  return result;
}

describe.concurrent('a released run ends as that release would have ended it', () => {
  test.for(flights.filter((folder) => !isNative(folder)))(
    'with no second task, and under the same judge prompt: %s',
    async (folder, { world, expect, onTestFinished }) => {
      const flight = await restoreFlight(world, folder, onTestFinished);
      const { method_version, arms = [] } = await resumeToTheEnd({ world, expect }, flight);
      for (const { stamps } of arms) expect(stamps.method, 'trials that began later').toEqual([method_version]);
      const { artexTasks, judgePrompts } = flight.ending;
      expect(askedOfOthers(world)).toEqual({ artexTasks, judgePrompts });
    },
  );

  engineTest.for(flights.filter(isNative))(
    'with its command re-attached, not started twice: %s',
    async (folder, { world, expect, onTestFinished }) => {
      const { rows } = await resumeToTheEnd({ world, expect }, await restoreFlight(world, folder, onTestFinished));
      expect(rows).toMatchObject([
        { id: 'before', result: 'PASS', restarts: 0 },
        { id: 'held', result: 'PASS', restarts: 0 },
        { id: 'after', result: 'FAIL', restarts: 0 },
      ]);
      expect(await world.resources()).toEqual([]);
    },
  );
});
