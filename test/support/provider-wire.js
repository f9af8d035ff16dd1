// One scripted answer, `{ text }` or `{ tool: { name, input } }`, as each of the four APIs puts it on the wire.
// Every call uses 1,000 tokens of input, 600 of them cached, and 50 of output, 20 of them reasoning.

const halves = (text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

function chat({ text, tool, id, model, request }) {
  const usage = {
    ...{ prompt_tokens: 1000, completion_tokens: 50, total_tokens: 1050 },
    prompt_tokens_details: { cached_tokens: 600 },
    completion_tokens_details: { reasoning_tokens: 20 },
  };
  const finish_reason = tool ? 'tool_calls' : 'stop';
  const written = JSON.stringify(tool?.input);
  const call = (called) => ({ id: `call_${id}`, type: 'function', function: called });
  const message = {
    role: 'assistant',
    content: text ?? null,
    tool_calls: tool && [call({ name: tool.name, arguments: written })],
  };
  const head = { id: `chatcmpl-${id}`, created: 1, model };
  const chunk = (delta, finish = null) => ({
    ...{ ...head, object: 'chat.completion.chunk', usage: null },
    choices: [{ index: 0, delta, finish_reason: finish }],
  });
  const deltas = tool
    ? [
        call({ name: tool.name, arguments: '' }),
        ...halves(written).map((piece) => ({ function: { arguments: piece } })),
      ].map((piece) => ({ tool_calls: [{ index: 0, ...piece }] }))
    : halves(text).map((content) => ({ content }));
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      ...[{ role: 'assistant' }, ...deltas].map((delta) => chunk(delta)),
      chunk({}, finish_reason),
      ...(request.stream_options?.include_usage ? [{ ...chunk({}), choices: [], usage }] : []),
      '[DONE]',
    ],
  };
}

function responses({ text, tool, id, model }) {
  const item = tool
    ? {
        type: 'function_call',
        id: `fc_${id}`,
        call_id: `call_${id}`,
        name: tool.name,
        arguments: JSON.stringify(tool.input),
      }
    : {
        type: 'message',
        id: `msg_${id}`,
        role: 'assistant',
        content: [{ type: 'output_text', text, annotations: [] }],
      };
  const usage = {
    ...{ input_tokens: 1000, output_tokens: 50, total_tokens: 1050 },
    input_tokens_details: { cached_tokens: 600 },
    output_tokens_details: { reasoning_tokens: 20 },
  };
  const whole = { id: `resp_${id}`, object: 'response', model, status: 'completed', output: [item], usage };
  return {
    whole,
    events: [
      { type: 'response.created', response: { ...whole, status: 'in_progress', output: [], usage: null } },
      { type: 'response.output_item.added', output_index: 0, item },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: whole },
    ],
  };
}

function messages({ text, tool, id, model }) {
  const input = { input_tokens: 100, cache_creation_input_tokens: 300, cache_read_input_tokens: 600 };
  const output = { output_tokens: 50, output_tokens_details: { thinking_tokens: 20 } };
  const block = tool ? { type: 'tool_use', id: `toolu_${id}`, ...tool } : { type: 'text', text };
  const stop_reason = tool ? 'tool_use' : 'end_turn';
  const head = { id: `msg_${id}`, type: 'message', role: 'assistant', model };
  const deltas = tool
    ? halves(JSON.stringify(tool.input)).map((piece) => ({ type: 'input_json_delta', partial_json: piece }))
    : halves(text).map((piece) => ({ type: 'text_delta', text: piece }));
  return {
    whole: { ...head, content: [block], stop_reason, usage: { ...input, ...output } },
    events: [
      {
        type: 'message_start',
        message: { ...head, content: [], stop_reason: null, usage: { ...input, output_tokens: 1 } },
      },
      { type: 'content_block_start', index: 0, content_block: tool ? { ...block, input: {} } : { ...block, text: '' } },
      { type: 'ping' },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index: 0, delta })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { input_tokens: null, ...output } },
      { type: 'message_stop' },
    ],
  };
}

function gemini({ text, tool, model }) {
  const used = (candidates) => ({
    ...{ promptTokenCount: 1000, cachedContentTokenCount: 600, thoughtsTokenCount: 20 },
    ...{ candidatesTokenCount: candidates, totalTokenCount: 1020 + candidates },
  });
  const answer = (part, finishReason) => ({
    modelVersion: model,
    candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason }],
    usageMetadata: used(finishReason ? 30 : 10),
  });
  const whole = answer(tool ? { functionCall: { name: tool.name, args: tool.input } } : { text }, 'STOP');
  const [first, second] = halves(text ?? '');
  return { whole, events: tool ? [whole] : [answer({ text: first }), answer({ text: second }, 'STOP')] };
}

export const WIRE = { chat, responses, messages, gemini };

/** Gemini ends its lines with CRLF. */
export function eventText(api, event) {
  const lines = [
    ...(event.type ? [`event: ${event.type}`] : []),
    `data: ${event === '[DONE]' ? event : JSON.stringify(event)}`,
  ];
  return [...lines, '', ''].join(api === 'gemini' ? '\r\n' : '\n');
}

const openaiError = (status, message, type, code) => ({
  status,
  body: { error: { message, type, param: null, code } },
});
const anthropicError = (status, message, type) => ({ status, body: { type: 'error', error: { type, message } } });
const geminiError = (code, message, status) => ({ status: code, body: { error: { code, message, status } } });

const OPENAI_ERRORS = {
  rateLimit: openaiError(429, 'Rate limit reached.', 'requests', 'rate_limit_exceeded'),
  quota: openaiError(429, 'You exceeded your current quota.', 'insufficient_quota', 'insufficient_quota'),
  badKey: openaiError(401, 'Incorrect API key provided.', 'invalid_request_error', 'invalid_api_key'),
  overflow: openaiError(400, 'Your input is too long.', 'invalid_request_error', 'context_length_exceeded'),
  overload: openaiError(503, 'The server is overloaded.', 'server_error', 'server_is_overloaded'),
};

export const ERRORS = {
  chat: OPENAI_ERRORS,
  responses: OPENAI_ERRORS,
  messages: {
    rateLimit: anthropicError(429, 'Too many requests.', 'rate_limit_error'),
    quota: anthropicError(400, 'Your credit balance is too low.', 'invalid_request_error'),
    badKey: anthropicError(401, 'invalid x-api-key', 'authentication_error'),
    overflow: anthropicError(400, 'prompt is too long: 300000 tokens', 'invalid_request_error'),
    overload: anthropicError(529, 'Overloaded', 'overloaded_error'),
  },
  gemini: {
    rateLimit: geminiError(429, 'Resource has been exhausted.', 'RESOURCE_EXHAUSTED'),
    quota: geminiError(429, 'Quota exceeded, limit: 0', 'RESOURCE_EXHAUSTED'),
    badKey: geminiError(400, 'API key not valid. Please pass a valid API key.', 'INVALID_ARGUMENT'),
    overflow: geminiError(400, 'The input exceeds the maximum number of tokens allowed.', 'INVALID_ARGUMENT'),
    overload: geminiError(503, 'The model is overloaded.', 'UNAVAILABLE'),
  },
};
