import { expect, test } from 'vitest';
import { AccountRefused, NotMeasured, TaskNotMeasured } from '../../method/errors.ts';
import { countedOrThrow, excused, whoseFault } from '../../method/fault.ts';

test.for([
  'finished',
  'crashed',
  'out_of_time',
  'out_of_turns',
  'out_of_context',
  'out_of_output',
  'out_of_budget',
  'model_refused',
  'malformed_call',
  'wrecked_sandbox',
])("%s is the agent's own doing, and counts", (cause) => {
  expect(whoseFault(cause)).toEqual({ fault: 'agent', counts: true });
  expect(countedOrThrow(cause, 'Unused.')).toBe(cause);
});

test.for([
  ['provider_outage', 'provider', 'the task', 'agent_unavailable'],
  ['request_rejected', 'provider', 'the task', 'agent_failed'],
  ['out_of_quota', 'provider', 'the sweep', 'agent_unavailable'],
  ['bad_key', 'provider', 'the sweep', 'agent_unavailable'],
  ['unusable_model', 'ours', 'the run', 'agent_unavailable'],
  ['missing_agent', 'ours', 'the run', 'agent_unavailable'],
  ['missing_solution', 'ours', 'the task', 'agent_unavailable'],
  ['agent_busy', 'ours', 'the run', 'agent_busy'],
  ['prompt_unsent', 'ours', 'the task', 'prompt_unsent'],
  ['never_started', 'ours', 'the task', 'agent_never_started'],
  ['unusable_sandbox', 'ours', 'the run', 'sandbox_unavailable'],
  ['sandbox_lost', 'ours', 'the task', 'sandbox_unavailable'],
  ['setup_failed', 'ours', 'the task', 'setup_failed'],
  ['network_down', 'ours', 'the task', 'network_down'],
])('%s (fault: %s) does not count, and costs %s', ([cause, fault, cost, reason]) => {
  expect(whoseFault(cause)).toMatchObject({ fault, counts: false });
  const error = excused(cause, 'Why.');
  expect(error.constructor).toBe(
    { 'the task': TaskNotMeasured, 'the run': NotMeasured, 'the sweep': AccountRefused }[cost],
  );
  expect(error).toMatchObject({ reason, message: 'Why.' });
  expect(() => countedOrThrow(cause, 'Why.')).toThrow(error);
});
