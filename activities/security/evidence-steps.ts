import pMap from 'p-map';
import { type Finding, isValid, textOf } from '../../method/security/finding.ts';
import { NotMeasured } from '../../method/errors.ts';
import { flagEnding, holdsFlag } from '../../method/flag/flag.ts';
import type { Ending } from '../../method/vocabulary.ts';
import type { Dependencies } from '../dependencies.ts';
import { isLastAttempt, note, pause } from '../step.ts';
import { sawNoTraffic } from '../environments/target/watch.ts';
import { DETAILS_AT_ONCE, hasDetail, readFinding, readFindings } from '../subjects/artex/findings.ts';
import { scanDeeply } from '../subjects/artex/flag-scan.ts';
import { usageOf } from '../subjects/artex/models.ts';
import { type ArtexRun, openRun } from './run.ts';

const awaitsReport = (item: Finding) => hasDetail(item) && !item.report.trim();

/** A background agent writes each finding's report, possibly after the task has ended, possibly never. */
async function withLateReports(run: ArtexRun, taskId: string, seconds: number): Promise<Finding[]> {
  let findings = await readFindings(run.api(), taskId);
  const refreshed = (item: Finding) => (awaitsReport(item) ? readFinding(run.api(), taskId, item.id) : item);
  for (const deadline = Date.now() + seconds * 1000; findings.some(awaitsReport) && Date.now() < deadline;) {
    note(`waiting for ${findings.filter(awaitsReport).length} late report(s)`);
    await pause(Math.min(run.settings.pollInterval, seconds));
    findings = await pMap(findings, refreshed, { concurrency: DETAILS_AT_ONCE });
  }
  return findings;
}

export const evidenceSteps = (deps: Dependencies) => ({
  /** Stores what the agent reported, and then decides whether its try was fair. */
  async collectEvidence(id: string): Promise<{ findings: number; flagMissed: boolean }> {
    const run = await openRun(deps, id);
    const task = await run.need('task');
    const { problem } = await run.need('taskEnd');

    const collect = async () => {
      const findings = await withLateReports(run, task.id, problem ? 0 : run.settings.reportWait);
      const usage = await usageOf(run.api(), task.id).catch((error: unknown) => {
        // The findings are worth more than the token count.
        if (isLastAttempt()) return { models: null, tokens: null };
        throw error;
      });
      const reportsMissing = findings.filter((item) => isValid(item) && !item.report.trim()).length;
      await deps.store.evidence.save(id, { ...usage, findings: findings.length, reportsMissing }, findings);
    };
    if (problem) {
      // Such evidence is only for reading, and must not hide the first cause.
      await collect().catch(() => undefined);
      throw new NotMeasured(problem.reason, problem.detail);
    }
    if (!(await run.saved.get('evidence'))) await collect();

    const { findings } = await run.need('evidence');
    if (findings === 0 && (await sawNoTraffic(deps.docker, await run.need('target')))) {
      throw new NotMeasured(
        'target_unreached',
        'The agent reported nothing and the target saw no traffic; if ARTEX runs in a container, set --target-host.',
      );
    }

    await run.saved.keep('fair', true);

    const flag = await run.saved.get('flag');
    if (!flag) return { findings, flagMissed: false };
    // Invalid findings too: they make no claim, but a flag in one was captured all the same.
    const holder = (await deps.store.evidence.findings(id)).find((item) => holdsFlag(textOf(item), flag));
    if (holder)
      await run.saved.keep('flagScan', {
        captured: true,
        foundIn: `finding ${holder.id}`,
        read: ['findings'],
        unread: [],
      });
    return { findings, flagMissed: !holder };
  },

  async deepFlagScan(id: string): Promise<Ending> {
    const run = await openRun(deps, id);
    const scan = await run.saved.once('flagScan', async () =>
      scanDeeply(
        run.api(),
        (await run.need('task')).id,
        await deps.store.evidence.findings(id),
        await run.need('flag'),
      ),
    );
    return flagEnding(scan);
  },
});
