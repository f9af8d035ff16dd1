import { expect, vi } from 'vitest';
import { Proofrun } from '../../client/proofrun.ts';
import { test, until } from '../support/world.js';

test('following a run leaves no call to Temporal open, even when it ends early', async ({ world }) => {
  const { client, store } = world;
  await world.cli(world.urlRun('--run-id', 'r1', '--detach'));
  const calls = vi.spyOn(client.workflowService, 'getWorkflowExecutionHistory');
  const longPoll = () => calls.mock.calls.findIndex(([request]) => request.waitNewEvent);
  const onStatus = () => {
    if (longPoll() >= 0) throw new Error('enough');
  };

  await expect(new Proofrun({ client, store }).follow('r1', { onStatus })).rejects.toThrow('enough');
  await until(() => calls.mock.settledResults.every(({ type }) => type !== 'incomplete'));
  expect(calls.mock.settledResults[longPoll()].value.details).toBe('Cancelled on client');
});
