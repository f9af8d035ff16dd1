import { z } from 'zod';
import { isTerminal } from '../../../method/artex/task-state.ts';
import { Outage } from '../../../method/errors.ts';
import type { ArtexApi } from './api.ts';

// Digits only: an empty id in a query means "whichever task is active".
const taskId = z.string().regex(/^[1-9]\d*$/);

const task = z
  .object({
    id: taskId,
    status: z.string(),
    created_unix: z.number().default(0),
    completed_unix: z.number().default(0),
    llm_failover_state: z.string().optional(),
  })
  .transform((raw) => ({
    id: raw.id,
    status: raw.status,
    chainExhausted: raw.llm_failover_state === 'chain_exhausted',
    completedAt: raw.completed_unix ? raw.completed_unix * 1000 : undefined,
    seconds: raw.completed_unix && raw.created_unix ? raw.completed_unix - raw.created_unix : null,
  }));
export type ArtexTask = z.output<typeof task>;

export const readTask = (api: ArtexApi, id: string): Promise<ArtexTask | undefined> =>
  api.find(`/api/tasks/${id}`, task);

export interface NewTask {
  marker: string;
  goal: string;
  companyId: number;
  profileIds: number[];
  timeout: number;
}

/** Every call starts a paid task: ARTEX has no idempotency key. */
export async function postTask(api: ArtexApi, { marker, goal, companyId, profileIds, timeout }: NewTask) {
  // The older server drops `name`, so the marker is the description too.
  const body = {
    name: marker,
    description: marker,
    goal,
    company_ids: [companyId],
    llm_profile_ids: profileIds,
    timeout_seconds: timeout,
  };
  return (await api.call('POST', '/api/tasks', { body })).json(task).id;
}

/** The ids of the tasks that carry `marker`, oldest first. */
export async function markedTasks(api: ArtexApi, marker: string): Promise<string[]> {
  const list = z.object({ tasks: z.array(z.object({ id: taskId, description: z.string().default('') })).nullable() });
  const { tasks } = await api.get('/api/tasks', list);
  return (tasks ?? [])
    .filter((item) => item.description === marker)
    .map((item) => item.id)
    .sort((a, b) => Number(a) - Number(b));
}

/** ARTEX has no "stop"; a pause ends the work and keeps the evidence. */
export async function pauseTask(api: ArtexApi, id: string): Promise<void> {
  const { status } = await api.call('POST', `/api/tasks/${id}/control`, {
    body: { action: 'pause' },
    expected: [404, 409],
  });
  if (status !== 409) return;
  const now = await readTask(api, id);
  if (now && now.status !== 'paused' && !isTerminal(now.status))
    throw new Outage(`ARTEX will not pause task ${id} yet.`);
}

/** A tool call that waits for a person does not show in the task's status. */
export async function awaitsApproval(api: ArtexApi, id: string): Promise<boolean> {
  const requests = z.object({ items: z.array(z.object({ status: z.string() })).nullable() });
  const found = await api.find(`/api/intercept/task/${id}`, requests);
  return found?.items?.some((item) => item.status === 'pending') ?? false;
}

export async function deleteTask(api: ArtexApi, id: string): Promise<void> {
  // The task's traffic stays: ARTEX deletes that by host, which other runs share.
  const body = { delete_assets: true, delete_files: true, delete_findings: true };
  const { status } = await api.call('DELETE', `/api/tasks/${id}`, { body, expected: [404, 409] });
  if (status === 409) throw new Outage(`ARTEX is still stopping task ${id}.`);
}
