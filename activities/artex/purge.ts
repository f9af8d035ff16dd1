import { Outage } from '../../method/errors.ts';
import type { Dependencies } from '../dependencies.ts';
import { openRun } from './run.ts';

export const purgeSteps = (deps: Dependencies) => ({
  /** Keeps one trial's map of the target from the next. Whatever could not be stored stays in ARTEX. */
  async purgeSubject(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const { taskIntent, task, evidence, flag, flagScan, fair } = await run.saved.all();
    const flagIsOpen = flag && fair && (flagScan?.captured ?? null) === null;
    if (!taskIntent || !task || !evidence || flagIsOpen) return;

    // Never traffic: ARTEX deletes that by host, which other runs share.
    const body = { delete_assets: true, delete_files: true, delete_findings: true };
    const { status } = await run.api().call('DELETE', `/api/tasks/${task.id}`, { body, expected: [404, 409] });
    if (status === 409) throw new Outage(`ARTEX is still stopping task ${task.id}.`);
    await run
      .api()
      .call('DELETE', `/api/companies/${taskIntent.companyId}`, { body: { delete_assets: true }, expected: [404] });
    await run.saved.keep('purged', true);
  },
});
