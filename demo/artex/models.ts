// Profiles, bindings and usage. The counts are made up: each of a task's models "used" the same amount.
import { ROLES, type StandInTask } from './task.ts';
import { Refusal } from './refusal.ts';
import { json, type Routes } from './wire.ts';

const tokens = (models: number) => ({
  input_tokens: 1000 * models,
  output_tokens: 100 * models,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
});

export const NO_TOKENS = tokens(0);
export const tokensOf = (task?: StandInTask) => tokens(task?.models.length ?? 0);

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
    const keys = [...new Set([...ROLES, ...Object.keys(setup.agents)])];
    return json({ agents: keys.map((key) => ({ key, name: key, llm_profile_id: setup.agents[key] ?? null })) });
  },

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

  'GET /api/llm/records/by-model': ({ state, query }) => {
    const id = query.get('task');
    if (!id) throw new Refusal(400, 'task is required');
    const models = state.tasks.get(id)?.models ?? [];
    return json({ models: models.map((model) => ({ model: model || '(unknown)', calls: 10, ...tokens(1) })) });
  },

  'GET /api/exploration/tokens': ({ state, query }) =>
    json({ workers: [], sessions: [], total: tokensOf(state.tasks.get(state.queriedId(query))) }),
};
