// ARTEX has no idempotency key, so a run marks its task and looks for the mark before it pays for another.
import { pause } from '../../step.ts';
import type { Engagement } from '../security-subject.ts';
import type { ArtexApi } from './api.ts';
import { ensureCompany } from './companies.ts';
import { markedTasks, pauseTask, postTask } from './tasks.ts';

/** Seconds for a POST that is still in flight to show in ARTEX's list. */
const SETTLE = 3;

/** The name of the run's company and task in ARTEX. The agents read it, so it holds no hint. */
const markerOf = (key: string) => `proofrun-${key}`;

/** The run's tasks. After a POST with no known answer, an empty list is believed only the second time. */
async function tasksAfterDoubt(api: ArtexApi, marker: string): Promise<string[]> {
  const found = await markedTasks(api, marker);
  if (found.length) return found;
  await pause(SETTLE);
  return markedTasks(api, marker);
}

export async function startTask(
  api: ArtexApi,
  { key, plan: { settings }, saved }: Engagement,
  { url, goal }: { url: string; goal: string },
): Promise<string> {
  const marker = markerOf(key);
  const post = (companyId: number) =>
    postTask(api, { marker, goal, companyId, profileIds: settings.llmProfiles, timeout: settings.taskTimeout });

  // The intent is stored before any POST, so without one there is no task to look for.
  const intent = await saved.get('taskIntent');
  if (!intent) {
    const { companyId } = await saved.keep('taskIntent', { companyId: await ensureCompany(api, marker, url) });
    return post(companyId);
  }

  const keepOne = async (kept: string, all: string[]) => {
    for (const extra of all.filter((id) => id !== kept)) await pauseTask(api, extra);
    return kept;
  };
  const found = await tasksAfterDoubt(api, marker);
  if (found[0]) return keepOne(found[0], found);

  await saved.keep('taskReposted', true);
  const posted = await post(intent.companyId);
  // The first POST may have landed meanwhile. A list that lags is no reason to fail, and so to post a third time.
  const listed = await markedTasks(api, marker);
  return keepOne(listed[0] ?? posted, [...new Set([...listed, posted])]);
}

/** Pauses whatever the run started, including a task whose creation was never confirmed. */
export async function stopTasks(api: ArtexApi, { key, saved }: Engagement): Promise<void> {
  const { task, taskReposted } = await saved.all();
  if (task) await pauseTask(api, task.id);
  // Only a POST of unknown fate can have left another task, and the list holds every task on the server.
  const others = !task || taskReposted ? await tasksAfterDoubt(api, markerOf(key)) : [];
  if (!task && others.length) await saved.keep('taskUnconfirmed', true);
  for (const other of others) await pauseTask(api, other);
}
