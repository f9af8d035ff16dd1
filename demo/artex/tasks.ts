// Creating, reading, pausing and deleting tasks. Nothing is idempotent: every POST starts one more.
import { z } from 'zod';
import { NO_TOKENS, tokensOf } from './models.ts';
import type { ArtexState } from './state.ts';
import { StandInTask, type AgentScript } from './task.ts';
import { Refusal } from './refusal.ts';
import { json, numericId, parseBody, timestamp, type Routes } from './wire.ts';

const flag = z.boolean().nullish();
const NewTask = z.object({
  name: z.string().nullish(),
  description: z.string().nullish(),
  goal: z.string().nullish(),
  company_ids: z.array(z.int()).max(32).nullish(),
  llm_profile_ids: z.array(z.int()).nullish(),
  source_task_ids: z.array(z.string()).max(8).nullish(),
  timeout_seconds: z.int().nullish(),
  plan_heartbeat_seconds: z.int().nullish(),
  seed_first_intent: flag,
  coverage_enabled: flag,
});
const Control = z.object({ action: z.enum(['pause', 'resume']) });
const Deletion = z.object({
  delete_assets: flag,
  delete_traffic: flag,
  delete_files: flag,
  delete_findings: flag,
  delete_llm_records: flag,
});

function createTask(state: ArtexState, input: z.infer<typeof NewTask>): StandInTask {
  const companyIds = state.setup.version === 'v0.3.2' ? [] : (input.company_ids ?? []);
  const profileIds = input.llm_profile_ids ?? [];
  const sourceTaskIds = input.source_task_ids ?? [];
  const isProfile = (id: number) => state.setup.profiles.some((profile) => profile.id === id);
  if (!companyIds.every((id) => state.companies.has(id))) throw new Refusal(400, 'unknown company');
  if (!profileIds.every(isProfile)) throw new Refusal(400, 'unknown profile');
  if (new Set(profileIds).size < profileIds.length) throw new Refusal(400, 'duplicate profile');
  if (!sourceTaskIds.every((id) => state.tasks.has(id))) throw new Refusal(400, 'unknown source task');

  const task = new StandInTask(state, (input.description ?? '').trim() || '(no description)', input.goal ?? '');
  Object.assign(task, { companyIds, profileIds, sourceTaskIds });
  if (state.setup.version === 'fork') task.name = input.name?.trim() ?? '';
  if (profileIds.length > 0) task.failoverState = 'ready';
  task.timeoutSeconds = input.timeout_seconds ?? 0;
  task.modelAvailable = state.resolve('planner', profileIds) !== undefined;
  state.tasks.set(task.id, task);
  state.assets.record(task.id, task.url, [...state.companies.values()]);
  state.activeTaskId = task.id;
  return task;
}

async function runScript(script: AgentScript, task: StandInTask): Promise<void> {
  const { signal } = task;
  try {
    await script(task);
  } catch (error) {
    if (signal.aborted) return;
    process.emitWarning(`The script of stand-in task ${task.id} failed: ${String(error)}`);
    task.finish('failed');
  }
}

const unix = (date?: Date) => Math.floor((date?.getTime() ?? 0) / 1000);

/** The counters are zero here, as in ARTEX: only the list fills them. */
function describe(state: ArtexState, task: StandInTask) {
  return {
    id: task.id,
    exploration_id: Number(task.id),
    name: state.setup.version === 'fork' ? task.name : undefined,
    description: task.description,
    goal: task.goal,
    status: task.status,
    created_at: timestamp(task.createdAt),
    created_unix: unix(task.createdAt),
    completed_at: task.completedAt ? timestamp(task.completedAt) : '',
    completed_unix: unix(task.completedAt),
    last_activity_unix: 0,
    paused: task.status === 'paused',
    queued: task.status === 'queued',
    goals_total: 0,
    goals_met: 0,
    coverage_enabled: true,
    source_task_ids: task.sourceTaskIds,
    company_ids: task.companyIds.length > 0 ? task.companyIds : null,
    tokens: NO_TOKENS,
    llm_profile_ids: task.profileIds,
    llm_profile_id: task.profileIds[0],
    active_llm_profile_id: task.profileIds[0],
    llm_failover_state: task.failoverState,
  };
}

export const taskRoutes: Routes = {
  'POST /api/tasks': ({ state, body }) => {
    if (body === undefined) throw new Refusal(400, 'empty body');
    const task = createTask(state, parseBody(NewTask, body));
    const reply = json(describe(state, task), 201);
    // With no usable model, ARTEX admits the task and never starts it.
    if (task.modelAvailable) void runScript(state.setup.script(), task);
    return reply;
  },

  'GET /api/tasks': ({ state }) => {
    const tasks = [...state.tasks.values()].map((task) => ({ ...describe(state, task), tokens: tokensOf(task) }));
    return json({ tasks: tasks.reverse(), active: state.activeTaskId });
  },

  'GET /api/tasks/{id}': ({ state, id }) => json(describe(state, state.task(id))),

  'POST /api/tasks/{id}/control': ({ state, id, body }) => {
    const task = state.task(id);
    const { action } = parseBody(Control, body);
    const paused = action === 'pause';
    if (task.terminal || paused === (task.status === 'paused')) throw new Refusal(409, `task is ${task.status}`);
    task[action]();
    return json({ id, paused, queued: false, status: task.status });
  },

  'DELETE /api/tasks/{id}': ({ state, id, body }) => {
    numericId(id);
    const wanted = parseBody(Deletion, body);
    const task = state.tasks.get(id);
    const findings = wanted.delete_findings ? (task?.findings.filter(({ inherited }) => !inherited) ?? []) : [];
    for (const { findingId } of findings) state.findings.delete(findingId);
    const assets = state.assets.dropTask(id, wanted.delete_assets ?? false);
    task?.dispose();
    state.tasks.delete(id);
    if (state.activeTaskId === id) state.activeTaskId = '';
    return json({
      deleted: id,
      assets_deleted: assets.deleted,
      assets_detached: assets.detached,
      traffic_deleted: task && wanted.delete_traffic ? 1 : 0,
      files_deleted: Boolean(task && wanted.delete_files),
      findings_deleted: findings.length,
      llm_records_deleted: task && wanted.delete_llm_records ? task.models.length : 0,
    });
  },

  'GET /api/intercept/task/{id}': ({ state, id }) => {
    const approvals = state.tasks.get(id)?.approvals ?? [];
    return json({ items: approvals.map((approval, index) => ({ id: index + 1, ...approval })) });
  },
};
