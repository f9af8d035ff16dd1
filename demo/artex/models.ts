// Profiles, bindings and usage. The counts are made up: each of a task's models "used" the same amount.
import { ROLES, type StandInTask } from './task.ts';
import { Refusal } from './refusal.ts';
import { json, type Routes } from './wire.ts';

const tokens = (answers: number) => ({
  input_tokens: 100 * answers,
  output_tokens: 10 * answers,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
});

export const NO_TOKENS = tokens(0);
export const tokensOf = (task?: StandInTask) => tokens(task ? task.models.length * task.provider.meteredAnswers : 0);

const describe = (model: string) => ({ name: `${model} profile`, format: 'openai', model });

export const modelRoutes: Routes = {
  'GET /api/llm/profiles': ({ state }) => {
    const profiles = state.setup.profiles.map(({ id, model, isDefault = false }) => ({
      id: String(id),
      ...describe(model),
      is_default: isDefault,
      priority: 0,
      pool_exclude: false,
      // Here so that a test can show that it is not stored.
      api_key_hint: 'stand-in-key-hint',
    }));
    return json({ profiles });
  },

  'GET /api/agents': ({ state: { setup } }) => {
    const keys = [...new Set([...ROLES, 'reporter', ...Object.keys(setup.agents)])];
    return json({ agents: keys.map((key) => ({ key, name: key, llm_profile_id: setup.agents[key] ?? null })) });
  },

  'GET /api/llm/records/by-model': ({ state, query }) => {
    const id = query.get('task');
    if (!id) throw new Refusal(400, 'task is required');
    const task = state.tasks.get(id);
    if (!task) return json({ models: [] });
    // The reporter's calls have no task id, so its model is never among these.
    const used = { calls: task.provider.calls, ...tokens(task.provider.meteredAnswers) };
    return json({ models: task.models.map((model) => ({ model: model || '(unknown)', ...used })) });
  },

  'GET /api/exploration/tokens': ({ state, query }) =>
    json({ workers: [], sessions: [], total: tokensOf(state.tasks.get(state.queriedId(query))) }),
};

/** The tags lack these. */
export const resolutionRoutes: Routes = {
  'GET /api/tasks/{id}/llm/resolution': ({ state, id }) => {
    const task = state.task(id);
    const available = task.modelAvailable && task.failoverState !== 'chain_exhausted';
    const resolution = (role: string) => {
      const found = state.resolve(role, task.profileIds);
      const choice = found && { profile_id: found.profile.id, ...describe(found.profile.model), source: found.source };
      const usable = available && found !== undefined;
      return { model: '', source: 'global', ...choice, available: usable, reason: usable ? undefined : 'no model' };
    };
    return json(Object.fromEntries(ROLES.map((role) => [role, resolution(role)])));
  },
};
