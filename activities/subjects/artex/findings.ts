import pMap from 'p-map';
import { z } from 'zod';
import { type Finding, textOf } from '../../../method/security/finding.ts';
import { Outage, Refusal } from '../../../method/errors.ts';
import { LIMITS, megabytes } from '../../../method/limits.ts';
import { note, pause } from '../../step.ts';
import type { ArtexApi } from './api.ts';
import { readTask } from './tasks.ts';

const PAGE_SIZE = 200;
export const DETAILS_AT_ONCE = 8;

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');

const row = z.object({
  id: z.string(),
  finding_id: text,
  task_id: z.string(),
  inherited: z.boolean().default(false),
  name: text,
  vulnclass: text,
  severity: text,
  summary: text,
  evidence: text,
  report: text,
});
type Row = z.output<typeof row>;

/** Lists wrap the PoC in JSON inside a string; details may hold it bare. */
function pocIn(evidence: string): string {
  try {
    return z.object({ poc: z.string() }).parse(JSON.parse(evidence)).poc;
  } catch {
    return evidence;
  }
}

function toFinding(id: string, { name, vulnclass, severity, summary, evidence, report }: Row): Finding {
  return { id, name, vulnclass, severity, summary, poc: pocIn(evidence), report };
}

/** A finding that ARTEX holds only as a graph node has no detail, and never gets a report. */
export const hasDetail = (item: Finding): boolean => !item.id.startsWith('node-');

export const detailRoute = (taskId: string, findingId: string): string =>
  `/api/exploration/findings/${findingId}?context_task=${taskId}`;

/** The finding with its report. `id` is the row id; the node id of the same number is someone else's finding. */
async function readFinding(api: ArtexApi, taskId: string, id: string): Promise<Finding> {
  const detail = await api.get(detailRoute(taskId, id), row);
  if (detail.task_id !== taskId) throw new Refusal(`ARTEX returned finding ${id} of another task.`);
  return toFinding(id, detail);
}

/** Every page, because the plain list stops at 200 without saying so. */
async function rowIds(api: ArtexApi, taskId: string): Promise<string[]> {
  const pageOf = z.object({ items: z.array(row).nullable(), total: z.number() });
  const ids = new Set<string>();
  for (let page = 1; ; page++) {
    const route = `/api/exploration/findings?task_id=${taskId}&page=${page}&limit=${PAGE_SIZE}`;
    const { items, total } = await api.get(route, pageOf);
    if (items?.some((item) => item.task_id !== taskId)) throw new Refusal("ARTEX listed other tasks' findings.");
    const before = ids.size;
    for (const item of items ?? []) ids.add(item.finding_id || item.id);
    if (ids.size >= total) return [...ids].sort((a, b) => Number(a) - Number(b));
    if (ids.size === before) throw new Outage(`ARTEX counts ${total} findings, but listed ${ids.size}.`);
  }
}

/** All of a task's own findings, whole. */
export async function readFindings(api: ArtexApi, taskId: string): Promise<Finding[]> {
  let bytes = 0;
  const withinLimit = (item: Finding) => {
    bytes += Buffer.byteLength(textOf(item));
    if (bytes <= LIMITS.evidenceBytes) return item;
    throw new Refusal(`The findings are over the limit of ${megabytes(LIMITS.evidenceBytes)} for one run.`);
  };
  const detailed = await pMap(
    await rowIds(api, taskId),
    async (id) => withinLimit(await readFinding(api, taskId, id)),
    {
      concurrency: DETAILS_AT_ONCE,
    },
  );
  const nodes = (await api.get(`/api/exploration/findings?task=${taskId}`, z.array(row).nullable())) ?? [];
  const rowless = nodes.filter((item) => !item.finding_id && !item.inherited && item.task_id === taskId);

  // For a deleted task the lists are empty, with status 200.
  if (!(await readTask(api, taskId))) throw new Refusal(`Task ${taskId} is gone from ARTEX.`);
  return [...detailed, ...rowless.map((item) => toFinding(`node-${item.id}`, item))];
}

const awaitsReport = (item: Finding) => hasDetail(item) && !item.report.trim();

/** A background agent writes each finding's report, possibly after the task has ended, possibly never. */
export async function readFindingsWithReports(
  api: ArtexApi,
  taskId: string,
  waitSeconds: number,
  pollInterval: number,
): Promise<Finding[]> {
  let findings = await readFindings(api, taskId);
  const refreshed = (item: Finding) => (awaitsReport(item) ? readFinding(api, taskId, item.id) : item);
  const deadline = Date.now() + waitSeconds * 1000;
  while (findings.some(awaitsReport) && Date.now() < deadline) {
    note(`waiting for ${findings.filter(awaitsReport).length} late report(s)`);
    await pause(Math.min(pollInterval, waitSeconds));
    findings = await pMap(findings, refreshed, { concurrency: DETAILS_AT_ONCE });
  }
  return findings;
}
