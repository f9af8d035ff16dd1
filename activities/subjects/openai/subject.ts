// The plainest tool-calling loop. Beside a harness on the same model, it shows what the harness adds.
import type OpenAI from 'openai';
import { request } from 'undici';
import { causeOf, NotMeasured, Outage, Refusal, TaskNotMeasured } from '../../../method/errors.ts';
import type { Work } from '../../../method/native/record.ts';
import { round } from '../../../method/stats/numbers.ts';
import { chat, type Endpoint, Rejected, TimedOut } from '../../chat/chat.ts';
import { isLastAttempt, withDeadline } from '../../step.ts';
import { scriptFor, TOOL_DEFINITIONS } from './tools.ts';
import type { Attempt, Subject } from '../subject.ts';

const INSTRUCTIONS =
  'You work in a Linux sandbox, in its home folder. Do the task with the tools. When it is done, say so in one sentence.';

interface Turn {
  secs: number;
  /** Null when the task's time ran out first. */
  reply: Awaited<ReturnType<typeof chat>> | null;
}

async function takeTurn(
  endpoint: Endpoint,
  model: string,
  messages: OpenAI.ChatCompletionMessageParam[],
): Promise<Turn> {
  const began = performance.now();
  const reply = await chat(endpoint, { model, messages, tools: TOOL_DEFINITIONS }).catch((error: unknown) => {
    if (error instanceof TimedOut) return null;
    // A request that is turned down after the first was taken, as for its length, concerns this task alone.
    if (error instanceof Rejected && messages.length > 2) throw new TaskNotMeasured('agent_failed', error.message);
    throw error instanceof Refusal || (error instanceof Outage && isLastAttempt())
      ? new NotMeasured('agent_unavailable', error.message)
      : error;
  });
  return { reply, secs: (performance.now() - began) / 1000 };
}

/** Replies are remembered and tool calls are jobs, so after a crash the loop replays to where it was at no cost. */
async function converse(endpoint: Endpoint, model: string, maxTurns: number, attempt: Attempt): Promise<Work> {
  const turns = attempt.memory<Record<string, Turn>>();
  const transcript: OpenAI.ChatCompletionMessageParam[] = [
    { role: 'system', content: INSTRUCTIONS },
    { role: 'user', content: attempt.prompt },
  ];
  const tokens = { input_tokens: 0, output_tokens: 0 };
  let [secs, summary, standIn, counted] = [0, '', false, true];
  const left = () => round(endpoint.timeout - secs, 2);
  const end = (timedOut: boolean): Work => ({
    timedOut,
    secs: round(secs, 2),
    summary,
    transcript,
    standIn,
    tokens: counted ? tokens : undefined,
  });

  for (let turn = 0; turn < maxTurns; turn++) {
    if (left() <= 0) return end(true);
    const { reply, secs: took } = await turns.once(`turn ${turn}`, () =>
      takeTurn({ ...endpoint, timeout: left() }, model, transcript),
    );
    secs += took;
    if (!reply) return end(true);

    const { content, tool_calls: calls } = reply.choice.message;
    transcript.push({ role: 'assistant', content, ...(calls?.length && { tool_calls: calls }) });
    summary = content || summary;
    standIn ||= reply.standIn;
    counted &&= Boolean(reply.usage);
    tokens.input_tokens += reply.usage?.prompt_tokens ?? 0;
    tokens.output_tokens += reply.usage?.completion_tokens ?? 0;
    if (!calls?.length) break;

    for (const [index, call] of calls.entries()) {
      const wanted =
        'function' in call ? scriptFor(call.function.name, call.function.arguments) : { mistake: 'Call a function.' };
      if ('mistake' in wanted) {
        transcript.push({ role: 'tool', tool_call_id: call.id, content: wanted.mistake });
        continue;
      }
      if (left() <= 0) return end(true);
      const job = await attempt.sandbox.job(`tool-${turn}-${index}`, wanted.script, left());
      secs += job.secs;
      if (job.code === null) return end(true);
      transcript.push({
        role: 'tool',
        tool_call_id: call.id,
        content: `${job.output}\n[exit code ${job.code}]`.trimStart(),
      });
    }
  }
  return end(false);
}

/** `endpoint.timeout` is the time for a whole task. */
export const openaiSubject = (endpoint: Endpoint, model: string, maxTurns: number): Subject => ({
  repeatable: true,
  async check() {
    // Any answer will do: not every server has this route.
    const knock = async (signal: AbortSignal) => (await request(`${endpoint.url}/models`, { signal })).body.dump();
    await withDeadline(10, knock).catch((error: unknown) => {
      throw new NotMeasured(
        'agent_unavailable',
        `${endpoint.name} at ${endpoint.url} is unreachable (${causeOf(error)}).`,
      );
    });
    return {};
  },
  work: (attempt) => converse(endpoint, model, maxTurns, attempt),
});
