import type { Run } from '../run.ts';
import type { ArtexCheckpoints, ArtexPlan } from '../security/record.ts';
import type { Ending, Reason } from '../vocabulary.ts';
import { agentMayBeAtWork, type NoRedo, pick, type Redo } from './redo.ts';

type Saved = Partial<ArtexCheckpoints>;

/** Another attempt under the same plan would end in the same way. */
const LASTING: Partial<Record<Reason, string>> = {
  deploy_only: 'It only deployed its target.',
  flag_not_planted: 'The challenge ignores the flag that it is given.',
  judge_unfit: 'Its judge failed the battery, and a retry keeps the judge.',
  self_judge: 'Its judge worked on the task; `proofrun regrade` takes another judge.',
};

/** These say nothing against the agent's try. */
const INTERRUPTIONS: readonly Reason[] = ['evidence_unreadable', 'host_away', 'abandoned'];

const OF_THE_TRY = [
  ...['flag', 'target', 'taskIntent', 'task', 'taskStartedAt', 'taskEnd', 'purged', 'taskLost'],
  ...['evidence', 'fair', 'battery', 'verdicts'],
] as const;

/** The attempt that made the task and the target stays the one that `reap` clears. */
const NOTHING_TO_CLEAR = { taskStopped: true, targetRemoved: true };

const flagIsOpen = ({ flag, flagScan }: Saved) => flag !== undefined && (flagScan?.captured ?? null) === null;

const taskIsGone = ({ purged, taskLost }: Saved) => Boolean(purged ?? taskLost);

/** The agent worked to the end, and what it reported is still with the subject. */
function awaitsReading(ending: Ending, saved: Saved): boolean {
  if (!saved.taskEnd || saved.taskEnd.problem || taskIsGone(saved)) return false;
  return ending.outcome !== 'not_measured' || INTERRUPTIONS.includes(ending.reason);
}

export function securityRedo({ id, kind, plan }: Run<ArtexPlan>, ending: Ending, saved: Saved): Redo | NoRedo {
  if (ending.outcome === 'measured') return { work: null };
  const lasting = ending.outcome === 'not_measured' && LASTING[ending.reason];
  if (lasting) return { work: null, why: lasting };
  if (plan.settings.deployOnly) return { work: null, why: LASTING.deploy_only };

  const asksJudge = plan.judge !== null && !saved.verdicts;
  const withoutAgent = (work: 'reading' | 'grading'): Redo => ({
    work,
    agentSeconds: 0,
    asksJudge,
    carried: {
      ...pick(saved, OF_THE_TRY),
      ...(!(work === 'reading' && flagIsOpen(saved)) && pick(saved, ['flagScan'])),
      ...NOTHING_TO_CLEAR,
    },
  });

  // After a fair try the agent never runs again, whatever else is missing.
  if (saved.fair || kind === 'regrade') {
    const canRead = kind !== 'regrade' && !taskIsGone(saved);
    if (flagIsOpen(saved) && canRead) return withoutAgent('reading');
    if (asksJudge) return withoutAgent('grading');
    if (!flagIsOpen(saved)) return { work: null };
    return { work: null, why: 'The agent had its fair try, and the texts that may hold its flag cannot be read now.' };
  }
  if (awaitsReading(ending, saved)) return withoutAgent('reading');
  if (saved.taskIntent && !saved.taskStopped) throw agentMayBeAtWork(id);
  return { work: 'agent', agentSeconds: plan.settings.taskTimeout, asksJudge, carried: pick(saved, ['battery']) };
}
