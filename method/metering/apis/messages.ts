// Anthropic's Messages.
import { z } from 'zod';
import { finishNamed } from '../../chat/completion.ts';
import { sum } from '../../stats/numbers.ts';
import { addToToolCall, type Api, type Message, type Reply } from './api.ts';
import { amount, fields, maybe, MEDIA_BY_URL, parts, several, textOfParts, word } from './lenient.ts';

const part = { type: word, text: word, source: fields({ type: word }) };
const block = fields({ ...part, tool_use_id: word, content: parts(fields(part)) });

const request = fields({
  model: word,
  system: parts(block),
  tools: several(fields({ type: word })),
  mcp_servers: several(z.unknown()),
  messages: several(fields({ role: word, content: parts(block) })),
});

/** The client runs these itself, or they only look through its own tools. Any other is the provider's. */
const CLIENT_TOOLS = /^(custom$|(bash|text_editor|computer|memory|tool_search_tool)_)/;

/** A message for each block, so that one which the client adds to an old turn does not repeat that turn. */
const messagesIn = (role: string | undefined, blocks: z.output<typeof block>[]): Message[] =>
  blocks.map((one) =>
    one.type === 'tool_result'
      ? { role: 'tool', text: textOfParts(one.content), callId: one.tool_use_id }
      : { role: role === 'assistant' || role === 'system' ? role : 'user', text: textOfParts([one]) },
  );

const counts = {
  input_tokens: maybe(amount),
  output_tokens: maybe(amount),
  cache_read_input_tokens: maybe(amount),
  cache_creation_input_tokens: maybe(amount),
};
const usage = z.object({
  ...counts,
  cache_creation: fields({ ephemeral_1h_input_tokens: maybe(amount) }),
  output_tokens_details: fields({ thinking_tokens: maybe(amount) }),
  server_tool_use: fields({ web_search_requests: maybe(amount) }),
  iterations: several(fields({ type: word, ...counts })),
});

const written = fields({ type: word, text: word, thinking: word, id: word, name: word, input: z.unknown().optional() });
const whole = { model: word, content: several(written), stop_reason: word, usage: maybe(usage) };

const event = fields({
  ...whole,
  type: word,
  index: amount.catch(0),
  message: fields(whole),
  content_block: written,
  delta: fields({ text: word, thinking: word, partial_json: word, stop_reason: word }),
});

/** The counts are running totals, so each that is given replaces the one before. Input leaves the cache out. */
function count(reply: Reply, used: z.output<typeof usage>): void {
  const before = reply.tokens;
  const [wasRead = 0, wasWritten = 0] = [before?.cache_read_tokens, before?.cache_write_tokens];
  // A compaction is billed, and is not in the other counts. It is given once, at the end.
  const compactions = used.iterations.filter(({ type }) => type === 'compaction');
  const total = (name: keyof typeof counts, earlier = 0) =>
    (used[name] ?? earlier) + sum(compactions.map((one) => one[name] ?? 0));

  const read = total('cache_read_input_tokens', wasRead);
  const cached = total('cache_creation_input_tokens', wasWritten);
  reply.tokens = {
    input_tokens: total('input_tokens', (before?.input_tokens ?? 0) - wasRead - wasWritten) + read + cached,
    output_tokens: total('output_tokens', before?.output_tokens),
    cache_read_tokens: read,
    cache_write_tokens: cached,
    reasoning_tokens: used.output_tokens_details.thinking_tokens ?? before?.reasoning_tokens ?? 0,
    cache_write_1h_tokens: used.cache_creation.ephemeral_1h_input_tokens ?? before?.cache_write_1h_tokens,
    web_searches: used.server_tool_use.web_search_requests ?? before?.web_searches,
  };
}

function addBlock(reply: Reply, place: number, block: z.output<typeof written>, input: string): void {
  reply.text += block.text ?? '';
  reply.reasoning += block.thinking ?? '';
  if (block.type?.endsWith('tool_use'))
    addToToolCall(reply, place, { id: block.id, name: block.name, arguments: input });
}

function stop(reply: Reply, reason?: string, used?: z.output<typeof usage>): void {
  reply.finish = finishNamed(reason);
  if (used) count(reply, used);
  reply.tokensAreFinal = used !== undefined;
}

export const messagesApi: Api = {
  request(body) {
    const { model, system, tools, mcp_servers, messages } = request.parse(body);
    const blocks = messages.flatMap(({ content }) => content.flatMap((one) => [one, ...one.content]));
    return {
      model,
      hasTools: tools.length > 0,
      webTools: [
        ...tools.flatMap(({ type = 'custom' }) => (CLIENT_TOOLS.test(type) ? [] : type)),
        ...(mcp_servers.length > 0 ? ['mcp_servers'] : []),
        ...(blocks.some(({ source }) => source.type === 'url') ? [MEDIA_BY_URL] : []),
      ],
      messages: [
        ...messagesIn('system', system),
        ...messages.flatMap(({ role, content }) => messagesIn(role, content)),
      ],
    };
  },

  read(reply, data) {
    const { type, index, message, content_block, delta, ...rest } = event.parse(data);
    switch (type) {
      case 'message':
        for (const [place, one] of rest.content.entries()) addBlock(reply, place, one, JSON.stringify(one.input ?? {}));
        stop(reply, rest.stop_reason, rest.usage);
        return void Object.assign(reply, { model: rest.model, state: 'ended' });
      case 'message_start':
        reply.model = message.model;
        return message.usage && count(reply, message.usage);
      case 'content_block_start':
        reply.isWriting = true;
        return addBlock(reply, index, content_block, '');
      case 'content_block_delta':
        reply.text += delta.text ?? '';
        reply.reasoning += delta.thinking ?? '';
        if (delta.partial_json) addToToolCall(reply, index, { arguments: delta.partial_json });
        return;
      case 'message_delta':
        return stop(reply, delta.stop_reason, rest.usage);
      case 'message_stop':
        reply.state = 'ended';
        return;
      case 'error':
        reply.error ??= data;
    }
  },
};
