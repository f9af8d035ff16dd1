import { Outage } from '../../../method/errors.ts';
import type { Dependencies } from '../../dependencies.ts';
import { type ArtexRun, openRun } from '../../security/run.ts';
import { soonGiveUp } from '../../security/task-steps.ts';

async function purge(run: ArtexRun, taskId: string, companyId: number): Promise<void> {
  const api = run.api();
  // Never traffic: ARTEX deletes that by host, which other runs share.
  const body = { delete_assets: true, delete_files: true, delete_findings: true };
  const { status } = await api.call('DELETE', `/api/tasks/${taskId}`, { body, expected: [404, 409] });
  if (status === 409) throw new Outage(`ARTEX is still stopping task ${taskId}.`);
  await api.call('DELETE', `/api/companies/${companyId}`, { body: { delete_assets: true }, expected: [404] });
}

export const purgeSteps = (deps: Dependencies) => ({
  /** Keeps one trial's map of the target from the next. Whatever could not be stored stays in ARTEX. */
  async purgeSubject(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const { taskIntent, task, evidence, flag, flagScan, fair } = await run.saved.all();
    const flagIsOpen = flag && fair && (flagScan?.captured ?? null) === null;
    if (!taskIntent || !task || !evidence || flagIsOpen) return;

    await purge(run, task.id, taskIntent.companyId).catch(soonGiveUp);
    await run.saved.keep('purged', true);
  },
});
