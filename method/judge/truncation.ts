// Some servers, such as Ollama, cut a request to their context and answer as if they had read it all.
// The only sign is the count of tokens that they report.
import type { Message } from './prompt.ts';

/** No judge has less. A lower count is a placeholder, or leaves out what was cached. */
const SMALLEST_CONTEXT = 1024;
/** A server keeps a few tokens of its context for itself. */
const SLACK = 2;

/** A word takes a token at least, and a long one more. Marks and spaces are left out, as long runs of them take few. */
const fewestTokens = (messages: readonly Message[]) =>
  messages.reduce((sum, { content }) => sum + (content.match(/[\p{L}\p{N}]{1,10}/gu)?.length ?? 0), 0);

const stopsAt = (limit: number, tokens: number) => Math.abs(tokens - limit) <= SLACK;

/** Whether this is a usual size of context: 2048, 4096 and so on. */
export const fillsAContext = (tokens: number): boolean =>
  stopsAt(Math.max(2 * SMALLEST_CONTEXT, 2 ** Math.round(Math.log2(tokens))), tokens);

/**
 * Whether a server that counted `tokens` read only a part of these messages. A slight cut leaves a likely count, so one
 * that stops at a usual size of context, or where an earlier request was cut, is distrusted too. A false alarm costs
 * only smaller parts.
 */
export function wasTruncated(messages: readonly Message[], tokens: number, earlierCuts: readonly number[]): boolean {
  if (tokens < SMALLEST_CONTEXT) return false;
  return tokens < fewestTokens(messages) || fillsAContext(tokens) || earlierCuts.some((cut) => stopsAt(cut, tokens));
}

/** A conversation that has grown counts fewer tokens only if whole messages were dropped, which Ollama does first. */
export const lostMessages = (before: number, now: number): boolean => before >= SMALLEST_CONTEXT && now < before;
