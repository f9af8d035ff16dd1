import { existsSync } from 'node:fs';
import { writeOwnFolder } from '../activities/files/folders.ts';
import { Refusal } from '../method/errors.ts';
import { distinct } from '../method/group.ts';
import type { Result } from '../method/result.ts';
import { type Grouping, groupingOf } from '../method/security/candidate-groups.ts';
import type { ArtexPlan } from '../method/security/record.ts';
import type { TriageMark } from '../method/security/tally.ts';
import { rulesOf } from '../method/benchmarks.ts';
import { shellWord, someOf } from '../method/wording.ts';
import { loadResult, refreshObservation, resultOf } from '../store/results.ts';
import type { Store } from '../store/store.ts';

export interface Candidate extends Grouping {
  run_id: string;
  corpus: string;
  id: string;
  name: string;
  triage?: TriageMark;
}

/** The findings beyond the ground truth, in a run or in each trial of a sweep. */
export async function candidatesOf(store: Store, result: Result): Promise<Candidate[]> {
  if (result.kind !== 'sweep') {
    return rulesOf(result.kind)
      .candidates(result)
      .map(({ finding, corpus, ...item }) => ({
        run_id: result.run_id,
        corpus,
        ...item,
        ...groupingOf(corpus, finding),
      }));
  }
  const candidates: Candidate[] = [];
  for (const { observation } of result.trials) {
    if (observation) candidates.push(...(await candidatesOf(store, await loadResult(store, observation.run_id))));
  }
  return candidates;
}

/** A finding's id means something only within its run, so a sweep takes groups alone. */
function choose(result: Result, candidates: Candidate[], names: readonly string[]): Candidate[] {
  const namesOf = ({ id, group, wording }: Candidate) => [group, wording, ...(result.kind === 'sweep' ? [] : [id])];
  const known = new Set(candidates.flatMap(namesOf));
  const unknown = names.filter((name) => !known.has(name));
  if (unknown.length > 0) {
    const [kind, lacking] = result.kind === 'sweep' ? ['sweep', 'group'] : ['run', 'discovery candidate'];
    throw new Refusal(
      `The ${kind} "${result.run_id}" has no ${lacking} ${someOf(unknown)}, so nothing was marked; \`proofrun triage list ${shellWord(result.run_id)}\` shows them.`,
    );
  }
  return candidates.filter((candidate) => namesOf(candidate).some((name) => names.includes(name)));
}

/** Brings up to date every run that grades this evidence, and then their sweeps, with the files that are on this machine. */
async function refresh(store: Store, evidenceIds: string[]): Promise<void> {
  const sweepIds: string[] = [];
  for (const run of await store.runs.grading(evidenceIds)) {
    const result = await refreshObservation(store, run);
    if (existsSync(run.plan.folder)) await writeOwnFolder(store, run, result);
    sweepIds.push(...(await store.attempts.sweepsOf(run.id)).map(({ id }) => id));
  }
  for (const id of distinct(sweepIds)) {
    const sweep = await store.runs.get(id);
    if (sweep.ending && existsSync(sweep.plan.folder)) await writeOwnFolder(store, sweep, await resultOf(store, sweep));
  }
}

/**
 * Marks all the named findings and groups of a run or a sweep, or none. A mark belongs to the evidence, so it holds in
 * every regrade of it too. Returns the candidates as they were before, and the new result.
 */
export async function markCandidates(store: Store, id: string, names: readonly string[], mark: TriageMark) {
  const before = await loadResult(store, id);
  const marked = choose(before, await candidatesOf(store, before), names);
  const findings: { runId: string; findingId: string }[] = [];
  for (const candidate of marked) {
    const { plan } = await store.runs.get<ArtexPlan>(candidate.run_id);
    findings.push({ runId: plan.regrade?.evidenceOf ?? candidate.run_id, findingId: candidate.id });
  }
  await store.triage.mark(findings, mark);
  await refresh(store, distinct(findings.map(({ runId }) => runId)));
  return { marked, result: await loadResult(store, id) };
}
