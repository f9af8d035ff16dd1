// A stand-in for a model behind an OpenAI-compatible endpoint. No model is involved: a script gives each reply.
// It turns down the conversations that llama.cpp 9222 was seen to turn down, in its words.
import { overflow, roughTokens } from '../../demo/context-window.ts';
import { serveStandIn } from '../../demo/http.ts';

export const says = (content) => ({ content });

/** Each call is `[name, arguments]`. Arguments given as a string are sent as they are. */
export const calls = (...wanted) => ({
  content: null,
  tool_calls: wanted.map(([name, args], index) => ({
    id: `call-${index}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  })),
});

/** What llama.cpp hands over when the length limit falls inside a call's arguments. */
export const cutOffCall = (name, start) => ({ ...calls([name, start]), content: '', finish_reason: 'length' });

export const complaint = (status, message, code) => ({ status, body: { error: { message, code } } });

function isUnparsable({ function: called }) {
  try {
    if (typeof called?.arguments === 'string') JSON.parse(called.arguments);
    return false;
  } catch {
    return true;
  }
}

function objectionTo(messages, contextTokens) {
  if (messages.some(({ tool_calls }) => tool_calls?.some(isUnparsable))) {
    return complaint(500, 'Failed to parse tool call arguments as JSON: [json.exception.parse_error.101]', 500);
  }
  const tokens = roughTokens(JSON.stringify(messages));
  return tokens >= contextTokens ? overflow(tokens, contextTokens) : undefined;
}

/**
 * Set `script(turn, prompt)` to give each message, with its `finish_reason` if that is not the usual one.
 * Set `contextTokens` to limit the conversation.
 */
export async function startScriptedModel() {
  const model = await serveStandIn('scripted-model', ({ path, body }, { authorization }) => {
    if (path !== '/v1/chat/completions') return { status: 404, body: {} };
    model.authorization = authorization;
    const objection = objectionTo(body.messages, model.contextTokens);
    if (objection) return objection;
    const turn = body.messages.filter(({ role }) => role === 'assistant').length;
    const { finish_reason, ...message } = { role: 'assistant', ...model.script(turn, body.messages[1].content) };
    const choice = { index: 0, message, finish_reason: finish_reason ?? (message.tool_calls ? 'tool_calls' : 'stop') };
    return { status: 200, body: { choices: [choice], usage: { prompt_tokens: 10, completion_tokens: 2 } } };
  });
  model.contextTokens = Infinity;
  model.chats = () => model.requests.filter(({ method }) => method === 'POST').map(({ body }) => body);
  return model;
}
