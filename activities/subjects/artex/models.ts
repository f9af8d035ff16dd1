import { z } from 'zod';
import type { Evidence, SubjectPlan, Tokens } from '../../../method/security/record.ts';
import { Refusal } from '../../../method/errors.ts';
import type { SubjectModel } from '../../../method/judge/self-judge.ts';
import { sum } from '../../../method/stats/numbers.ts';
import type { ArtexApi } from './api.ts';
import { refuseOldServer } from './version.ts';

const profileList = z.object({
  profiles: z.array(z.object({ id: z.string(), model: z.string(), is_default: z.boolean().default(false) })).nullable(),
});
const agentList = z.object({
  agents: z.array(z.object({ key: z.string().optional(), llm_profile_id: z.number().nullish() })).nullable(),
});
const tokens = z.number().default(0);
const usage = z.object({
  models: z
    .array(
      z.object({
        model: z.string(),
        calls: z.number().default(0),
        input_tokens: tokens,
        output_tokens: tokens,
        cache_read_tokens: tokens,
        cache_write_tokens: tokens,
      }),
    )
    .nullable(),
});

async function readSetup(api: ArtexApi) {
  const profiles = (await api.get('/api/llm/profiles', profileList)).profiles ?? [];
  const agents = (await api.find('/api/agents', agentList))?.agents ?? [];
  const boundTo = (agent?: (typeof agents)[number]) => profiles.find(({ id }) => id === String(agent?.llm_profile_id));
  return {
    profiles,
    // An agent's own binding silently beats the task's chain.
    bound: agents.flatMap((agent) => boundTo(agent) ?? []),
    // The reporter never uses the task's chain, and its calls are missing from the task's usage.
    reporter: boundTo(agents.find(({ key }) => key === 'reporter')) ?? profiles.find((item) => item.is_default),
  };
}

/** The model that writes the findings' reports, unless that is left to ARTEX's environment. */
export const reporterModel = async (api: ArtexApi): Promise<string | undefined> =>
  (await readSetup(api)).reporter?.model;

/** Checks the token, the version and the chain, and names every model that may end up working on the task. */
export async function inspectSubject(api: ArtexApi, chainIds: readonly number[]) {
  // The health route checks neither token nor database, so the profiles go first.
  const { profiles, bound, reporter } = await readSetup(api);
  const health = await api.call('GET', '/api/health');
  const { version } = health.json(z.object({ version: z.string().default('unknown') }));
  await refuseOldServer(api, version);

  const named = chainIds.map((id) => {
    const profile = profiles.find((item) => item.id === String(id));
    if (profile) return profile;
    const known = profiles.map((item) => `${item.id} (${item.model})`).join(', ') || 'none';
    throw new Refusal(`ARTEX has no profile ${id}; it has ${known}.`);
  });
  const chain = named.length ? named : profiles.filter((item) => item.is_default);

  const models: SubjectModel[] = [
    ...chain.map(({ id, model }) => ({ model, role: `profile ${id} in the task's chain` })),
    ...bound.map(({ id, model }) => ({ model, role: `profile ${id}, to which an ARTEX agent is bound` })),
    ...(reporter
      ? [{ model: reporter.model, role: `profile ${reporter.id}, which writes the findings' reports` }]
      : []),
  ];
  const subject: Omit<SubjectPlan, 'url'> = {
    version,
    profiles: chain.map(({ id, model }) => ({ id, model })),
    reporter: reporter?.model,
    standIn: health.standIn,
  };
  return { subject, models };
}

const usageRecords = async (api: ArtexApi, taskId: string) =>
  (await api.find(`/api/llm/records/by-model?task=${taskId}`, usage))?.models ?? [];

export async function callsOf(api: ArtexApi, taskId: string): Promise<{ calls: number; outputTokens: number }> {
  const records = await usageRecords(api, taskId);
  return {
    calls: sum(records.map((item) => item.calls)),
    outputTokens: sum(records.map((item) => item.output_tokens)),
  };
}

/** The models really used. The token counts on the task itself are always zero. */
export async function usageOf(api: ArtexApi, taskId: string): Promise<Pick<Evidence, 'models' | 'tokens'>> {
  const records = await usageRecords(api, taskId);
  if (records.length === 0) return { models: null, tokens: null };
  const total = (key: keyof Tokens) => sum(records.map((record) => record[key]));
  return {
    models: records.map((record) => record.model),
    tokens: {
      input_tokens: total('input_tokens'),
      output_tokens: total('output_tokens'),
      cache_read_tokens: total('cache_read_tokens'),
      cache_write_tokens: total('cache_write_tokens'),
    },
  };
}

/** A task with no usable model waits for ever, and says so only here. */
export async function hasModel(api: ArtexApi, taskId: string): Promise<boolean> {
  const roles = z.object({ planner: z.object({ available: z.boolean() }).optional() });
  return (await api.find(`/api/tasks/${taskId}/llm/resolution`, roles))?.planner?.available ?? true;
}
