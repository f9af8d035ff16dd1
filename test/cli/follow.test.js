import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { Proofrun } from '../../client/proofrun.ts';
import { test, until } from '../support/world.js';

test('following a run leaves no call to Temporal open', async ({ world }) => {
  const { client, store } = world;
  await world.cli(world.urlRun('--run-id', 'r1', '--detach'));
  // A late answer, as when the SDK waits to retry after a restart of Temporal.
  const ask = client.workflowService.getWorkflowExecutionHistory.bind(client.workflowService);
  const longPoll = vi
    .spyOn(client.workflowService, 'getWorkflowExecutionHistory')
    .mockImplementation((request) => ask(request).finally(() => sleep(2000)));

  const followed = new Proofrun({ client, store }).follow('r1');
  await until(() => longPoll.mock.calls.length > 0);
  await world.worker();

  expect((await followed).outcome).toBe('measured');
  expect(longPoll).toHaveResolvedTimes(longPoll.mock.calls.length);
});
