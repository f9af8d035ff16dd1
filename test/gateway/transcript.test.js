// From the requests of each API to one transcript in ATIF.
import { expect, test } from 'vitest';
import { trajectory, trajectoryOf } from '../../method/metering/atif.ts';
import { openRig } from './rig.js';

const AGENT = { name: 'scripted', version: '1' };

/** For each API: a request's fields, and the items of a conversation in which the first answer calls `shell`. */
const CONVERSATIONS = {
  chat: [
    (messages) => ({ messages: [{ role: 'developer', content: 'Be brief.' }, ...messages] }),
    { role: 'user', content: [{ type: 'text', text: 'List it.' }] },
    { role: 'assistant', content: null, tool_calls: [{ id: 'call_1' }] },
    { role: 'tool', tool_call_id: 'call_1', content: 'a.txt' },
  ],
  responses: [
    (input) => ({ instructions: 'Be brief.', input }),
    { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'List it.' }] },
    { type: 'function_call', call_id: 'call_1', name: 'shell', arguments: '{}' },
    { type: 'function_call_output', call_id: 'call_1', output: 'a.txt' },
  ],
  messages: [
    // The mark for the cache moves from call to call.
    (messages) => ({ system: [{ type: 'text', text: 'Be brief.', cache_control: messages.length }], messages }),
    { role: 'user', content: 'List it.' },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'toolu_1', name: 'shell', input: {} }] },
    {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: [{ type: 'text', text: 'a.txt' }] }],
    },
  ],
  gemini: [
    (contents) => ({ systemInstruction: { parts: [{ text: 'Be brief.' }] }, contents }),
    { role: 'user', parts: [{ text: 'List it.' }] },
    { role: 'model', parts: [{ functionCall: { name: 'shell' } }] },
    {
      role: 'user',
      parts: [{ functionResponse: { id: 'made-by-the-client', name: 'shell', response: { output: 'a.txt' } } }],
    },
  ],
};

test.for(Object.entries(CONVERSATIONS))('%s', async ([api, [fieldsOf, ...items]]) => {
  const rig = await openRig(({ number }) =>
    number === 1 ? { tool: { name: 'shell', input: { command: 'ls' } } } : { text: 'One file.' },
  );
  await rig.ask(api, fieldsOf(items.slice(0, 1)));
  await rig.ask(api, fieldsOf(items));

  const written = trajectory.parse(JSON.parse(JSON.stringify(trajectoryOf('try', AGENT, rig.calls()))));
  const metrics = { prompt_tokens: 1000, cached_tokens: 600, completion_tokens: 50, extra: { reasoning_tokens: 20 } };
  expect(written).toMatchObject({
    schema_version: 'ATIF-v1.7',
    steps: [
      { step_id: 1, source: 'system', message: 'Be brief.' },
      { step_id: 2, source: 'user', message: 'List it.' },
      {
        ...{ step_id: 3, source: 'agent', message: '', metrics },
        tool_calls: [{ function_name: 'shell', arguments: { command: 'ls' } }],
        observation: { results: [{ source_call_id: written.steps[2].tool_calls[0].tool_call_id, content: 'a.txt' }] },
      },
      { step_id: 4, source: 'agent', message: 'One file.', metrics },
    ],
    final_metrics: {
      total_prompt_tokens: 2000,
      total_cached_tokens: 1200,
      total_completion_tokens: 100,
      total_steps: 4,
    },
  });
});

test('arguments that are no object, a result without a call, a side call and unknown usage all stay valid', () => {
  const answer = { text: '', reasoning: 'Hm.', toolCalls: [{ id: 'a', name: 'apply_patch', arguments: '*** Begin' }] };
  const { steps, final_metrics } = trajectory.parse(
    trajectoryOf('try', AGENT, [
      {
        hasTools: true,
        said: [{ role: 'tool', callId: 'gone', text: 'old' }],
        answer,
        use: { model: 'm', isWhole: false },
      },
      { hasTools: false, said: [], trouble: 'HTTP 429' },
    ]),
  );
  expect(steps).toEqual([
    { step_id: 1, source: 'system', message: '', observation: { results: [{ content: 'old' }] } },
    {
      ...{ step_id: 2, source: 'agent', message: '', model_name: 'm', reasoning_content: 'Hm.' },
      tool_calls: [{ tool_call_id: 'a', function_name: 'apply_patch', arguments: { input: '*** Begin' } }],
    },
    { step_id: 3, source: 'system', message: '', extra: { side_call: true, trouble: 'HTTP 429' } },
  ]);
  expect(final_metrics).toEqual({ total_steps: 3 });
  expect(trajectoryOf('try', AGENT, [])).toBeUndefined();
});

test('the main loop has its prompt, though a call for a title had it first', async () => {
  const rig = await openRig();
  const messages = [{ role: 'user', content: 'List it.' }];
  await rig.ask('chat', { messages });
  await rig.ask('chat', { messages, tools: [{ type: 'function' }] });
  const { steps } = trajectoryOf('try', AGENT, rig.calls());
  expect(steps.filter(({ extra }) => !extra?.side_call).map(({ message }) => message)).toEqual(['List it.', 'Done.']);
});
