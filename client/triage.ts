import { existsSync } from 'node:fs';
import { writeResultFiles } from '../activities/files/results.ts';
import { rulesOf } from '../method/benchmarks.ts';
import type { ArtexPlan } from '../method/security/record.ts';
import type { ArtexResult } from '../method/security/result.ts';
import type { TriageMark } from '../method/security/tally.ts';
import { Refusal } from '../method/errors.ts';
import { loadResult } from '../store/results.ts';
import type { Store } from '../store/store.ts';

export interface Candidate {
  run_id: string;
  id: string;
  name: string;
  triage?: TriageMark;
}

/** The findings beyond the ground truth, in a run or in each trial of a sweep. */
export async function candidatesOf(store: Store, id: string): Promise<Candidate[]> {
  const result = await loadResult(store, id);
  if (result.kind !== 'sweep') {
    const own = rulesOf(result.kind).candidates(result);
    return own.map((item) => ({ run_id: id, ...item }));
  }
  const candidates: Candidate[] = [];
  for (const { attempts, observation } of result.trials) {
    const last = attempts.at(-1);
    if (last && observation) candidates.push(...(await candidatesOf(store, last.run_id)));
  }
  return candidates;
}

/** The mark belongs to the evidence, so it holds in every regrade of it too. Returns the run's new result. */
export async function markCandidate(
  store: Store,
  runId: string,
  findingId: string,
  mark: TriageMark,
): Promise<ArtexResult> {
  const { plan } = await store.runs.get<ArtexPlan>(runId);
  const candidates = await candidatesOf(store, runId);
  if (!candidates.some((item) => item.run_id === runId && item.id === findingId)) {
    throw new Refusal(
      `The run "${runId}" has no discovery candidate ${findingId}; \`proofrun triage list\` shows them, each with its run.`,
    );
  }
  await store.triage.mark(plan.regrade?.evidenceOf ?? runId, findingId, mark);
  const result = (await loadResult(store, runId)) as ArtexResult;
  if (existsSync(plan.folder)) await writeResultFiles(plan.folder, result);
  return result;
}
