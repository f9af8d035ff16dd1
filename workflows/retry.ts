import type { Activities } from '../activities/index.ts';
import type { Ending } from '../method/vocabulary.ts';

async function readAgain(id: string, step: Activities): Promise<Ending | undefined> {
  await step.findTask(id);
  const { flagMissed } = await step.collectEvidence(id);
  return flagMissed ? step.deepFlagScan(id) : undefined;
}

/** The retry of a security run whose agent has had its try. It deploys and starts nothing, so it has no cleanup. */
export async function finishWithoutAgent(id: string, step: Activities, redo: 'reading' | 'grading') {
  const ending = await (redo === 'reading' ? readAgain(id, step) : step.borrowEvidence(id));
  await step.falsifyJudge(id);
  await step.grade(id);
  return ending;
}
