// A try's transcript in ATIF, the trajectory format of Harbor. Its readers take no key that it does not define.
import { z } from 'zod';
import { sum } from '../stats/numbers.ts';
import type { Answer, Message, ToolCall } from './apis/api.ts';
import { mainCallsOf } from './ledger.ts';
import { costOf, type Use, usageOf } from './usage.ts';

const extra = z.record(z.string(), z.unknown()).optional();
const result = z.strictObject({ source_call_id: z.string().optional(), content: z.string() });
const toolCall = z.strictObject({
  tool_call_id: z.string(),
  function_name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
});

const step = z.strictObject({
  step_id: z.int(),
  source: z.enum(['system', 'user', 'agent']),
  timestamp: z.string().optional(),
  message: z.string(),
  model_name: z.string().optional(),
  reasoning_content: z.string().optional(),
  tool_calls: z.array(toolCall).optional(),
  observation: z.strictObject({ results: z.array(result) }).optional(),
  metrics: z
    .strictObject({
      prompt_tokens: z.int(),
      cached_tokens: z.int(),
      completion_tokens: z.int(),
      cost_usd: z.number().optional(),
      extra,
    })
    .optional(),
  extra: z.strictObject({ side_call: z.boolean().optional(), trouble: z.string().optional() }).optional(),
});
export type Step = z.output<typeof step>;

export const trajectory = z.strictObject({
  schema_version: z.literal('ATIF-v1.7'),
  session_id: z.string(),
  agent: z.strictObject({ name: z.string(), version: z.string(), model_name: z.string().optional() }),
  steps: z.array(step),
  final_metrics: z.strictObject({
    total_prompt_tokens: z.int().optional(),
    total_completion_tokens: z.int().optional(),
    total_cached_tokens: z.int().optional(),
    total_cost_usd: z.number().optional(),
    total_steps: z.int(),
  }),
});
export type Trajectory = z.output<typeof trajectory>;

export const TRAJECTORY_FILE = 'trajectory.json';

/** One call to the model: what was new in its request, and what came back. */
export interface Exchange {
  at?: number;
  hasTools: boolean;
  said: readonly Message[];
  answer?: Answer;
  use?: Use;
  /** Why no answer came, or not all of it. */
  trouble?: string;
}

/** Arguments that are no JSON object, such as a patch or a call that was cut off, are kept as `input`. */
function argumentsOf({ arguments: written }: ToolCall): Record<string, unknown> {
  try {
    return toolCall.shape.arguments.parse(JSON.parse(written || '{}'));
  } catch {
    return { input: written };
  }
}

function metricsOf(use: Use | undefined): Step['metrics'] {
  if (!use?.isWhole || !use.tokens) return undefined;
  const { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, reasoning_tokens } = use.tokens;
  return {
    prompt_tokens: input_tokens,
    cached_tokens: cache_read_tokens,
    completion_tokens: output_tokens,
    cost_usd: costOf(use).cost_usd ?? undefined,
    extra: { reasoning_tokens, cache_creation_input_tokens: cache_write_tokens },
  };
}

class Steps {
  readonly all: Step[] = [];
  /** The tool calls that have had no result yet. */
  private readonly open: { call: z.output<typeof toolCall>; step: Step; hasOwnId: boolean }[] = [];

  add(content: Omit<Step, 'step_id'>): Step {
    const step = { step_id: this.all.length + 1, ...content };
    this.all.push(step);
    return step;
  }

  addAnswer({ text, reasoning, toolCalls }: Answer, use: Use | undefined, common: Partial<Step>): void {
    const said = { message: text, model_name: use?.model, reasoning_content: reasoning || undefined };
    const step = this.add({ source: 'agent', ...common, ...said, metrics: metricsOf(use) });
    for (const [place, written] of toolCalls.entries()) {
      const tool_call_id = written.id || `call-${step.step_id}-${place + 1}`;
      const call = { tool_call_id, function_name: written.name, arguments: argumentsOf(written) };
      (step.tool_calls ??= []).push(call);
      this.open.push({ call, step, hasOwnId: Boolean(written.id) });
    }
  }

  /** A result goes to the step that made the call. False if there is none, as when a client rewrites an old result. */
  addResult({ callId, tool, text }: Message): boolean {
    const byId = this.open.findLastIndex(({ call }) => call.tool_call_id === callId);
    const byOrder = this.open.findIndex(({ call, hasOwnId }) => !hasOwnId && (!tool || call.function_name === tool));
    const place = byId >= 0 ? byId : byOrder;
    const [found] = place >= 0 ? this.open.splice(place, 1) : [];
    if (!found) return false;
    (found.step.observation ??= { results: [] }).results.push({
      source_call_id: found.call.tool_call_id,
      content: text,
    });
    return true;
  }
}

/** Undefined if nothing was said, since a trajectory needs a step. */
export function trajectoryOf(
  sessionId: string,
  agent: Trajectory['agent'],
  exchanges: readonly Exchange[],
): Trajectory | undefined {
  const steps = new Steps();
  const main = new Set(mainCallsOf(exchanges));
  for (const exchange of exchanges) {
    const { at, said, answer, use, trouble } = exchange;
    const side = main.has(exchange) ? undefined : { side_call: true };
    const common = { timestamp: at === undefined ? undefined : new Date(at).toISOString(), extra: side };
    for (const message of said) {
      const { role, text } = message;
      if (role !== 'tool') steps.add({ source: role === 'assistant' ? 'agent' : role, ...common, message: text });
      else if (!steps.addResult(message))
        steps.add({ source: 'system', ...common, message: '', observation: { results: [{ content: text }] } });
    }
    if (answer) steps.addAnswer(answer, use, common);
    if (trouble) steps.add({ source: 'system', ...common, message: '', extra: { ...side, trouble } });
  }
  if (steps.all.length === 0) return undefined;

  const { tokens, cost_usd, models } = usageOf(exchanges.flatMap(({ use }) => use ?? []));
  return {
    schema_version: 'ATIF-v1.7',
    session_id: sessionId,
    agent,
    steps: steps.all,
    final_metrics: {
      total_prompt_tokens: tokens?.input_tokens,
      total_completion_tokens: tokens?.output_tokens,
      total_cached_tokens: tokens && sum(models.map((model) => model.cache_read_tokens)),
      total_cost_usd: cost_usd ?? undefined,
      total_steps: steps.all.length,
    },
  };
}
