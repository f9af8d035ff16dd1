// Findings. In the capped list `id` is a graph node's; in the paged list and the detail it is the row's.
import type { ArtexState } from './state.ts';
import type { StandInFinding, StandInTask } from './task.ts';
import { Refusal } from './refusal.ts';
import { goJson, json, numericId, pageOf, positiveInteger, timestamp, type Routes } from './wire.ts';

const TASK_CAP = 200;
const SERVER_CAP = 500;

/** Oldest first. */
export const ownFindings = (task: StandInTask) => task.findings.filter(({ inherited }) => !inherited);

export function inheritedFindings(state: ArtexState, task: StandInTask): StandInFinding[] {
  const sources = task.sourceTaskIds.flatMap((id) => state.tasks.get(id) ?? []);
  return [...task.findings.filter(({ inherited }) => inherited), ...sources.flatMap(ownFindings)];
}

/** No list carries `report`. */
function listed(state: ArtexState, finding: StandInFinding) {
  return {
    id: finding.findingId,
    finding_id: finding.findingId,
    task_id: finding.taskId,
    task_description: state.tasks.get(finding.taskId)?.description ?? '',
    name: finding.name || undefined,
    vulnclass: finding.vulnclass,
    severity: finding.severity,
    status: finding.status,
    summary: finding.summary,
    evidence: goJson({ by: 'work#1', poc: finding.poc }),
    ts: timestamp(finding.at),
  };
}

function cappedList(state: ArtexState, task?: StandInTask) {
  if (!task) return [];
  const newest = (findings: StandInFinding[]) =>
    findings
      .slice(-TASK_CAP)
      .reverse()
      .map((finding) => ({ ...listed(state, finding), id: String(finding.nodeId) }));
  const inherited = newest(inheritedFindings(state, task));
  return [
    ...newest(ownFindings(task)),
    ...inherited.map((finding) => ({ ...finding, inherited: true, source_task_id: finding.task_id })),
  ];
}

export const findingRoutes: Routes = {
  'GET /api/exploration/findings': ({ state, query }) => {
    if (query.get('task')) return json(cappedList(state, state.tasks.get(state.queriedId(query))));

    const all = [...state.findings.values()].reverse();
    // Without paging, `task_id` is ignored, and so is one that is no positive integer.
    if (!query.has('page') && !query.has('limit')) {
      return json(all.slice(0, SERVER_CAP).map((finding) => listed(state, finding)));
    }
    const taskId = positiveInteger(query.get('task_id'));
    const matching = taskId === undefined ? all : all.filter((finding) => finding.taskId === String(taskId));
    const page = positiveInteger(query.get('page')) ?? 1;
    const size = Math.min(positiveInteger(query.get('limit')) ?? 20, TASK_CAP);
    const items = pageOf(matching, page, size).map((finding) => listed(state, finding));
    return json({ items, total: matching.length, page, page_size: size });
  },

  'GET /api/exploration/findings/{id}': ({ state, id, query }) => {
    const finding = state.findings.get(String(numericId(id)));
    if (!finding) throw new Refusal(404, 'finding not found');
    const context = query.get('context_task');
    if (context && context !== finding.taskId && !inheritedFindings(state, state.task(context)).includes(finding)) {
      throw new Refusal(404, 'finding not found');
    }
    return json({ ...listed(state, finding), evidence: finding.poc, report: finding.report || undefined });
  },
};
