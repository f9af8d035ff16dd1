// The limit of a stand-in model's context, and llama.cpp's words for a request that passes it.
import type { Reply } from './http.ts';

export const CHARACTERS_PER_TOKEN = 4;

export const roughTokens = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

export function overflow(promptTokens: number, contextTokens: number): Reply {
  const error = {
    code: 400,
    message: `request (${promptTokens} tokens) exceeds the available context size (${contextTokens} tokens), try increasing it`,
    type: 'exceed_context_size_error',
    n_prompt_tokens: promptTokens,
    n_ctx: contextTokens,
  };
  return { status: 400, body: { error } };
}
