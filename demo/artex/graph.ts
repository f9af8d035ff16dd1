// A task's graph and its rendered report: the other places where evidence can sit.
import { inheritedFindings, ownFindings } from './findings.ts';
import type { StandInFinding, StandInTask } from './task.ts';
import { goJson, json, pageOf, positiveInteger, timestamp, type Routes } from './wire.ts';

const GRAPH_CAP = 2000;
const INTENT_CAP = 500;
const REPORT_CAP = 1000;

interface GraphNode {
  id: number;
  type: 'fact' | 'finding' | 'intent';
  state: string;
  payload: object;
  at: Date;
}

function findingNode({ nodeId, name, vulnclass, severity, summary, poc, at }: StandInFinding): GraphNode {
  const payload = { name, vulnclass, severity, summary, evidence: { by: 'work#1', poc } };
  return { id: nodeId, type: 'finding', state: 'confirmed', payload, at };
}

/** Oldest first. The first repeats the description and the goal. */
function ownNodes(task?: StandInTask): GraphNode[] {
  if (!task) return [];
  const facts = task.facts.map(({ nodeId, summary, at }, index): GraphNode => {
    return { id: nodeId, type: 'fact', state: index === 0 ? 'origin' : 'confirmed', payload: { summary }, at };
  });
  return [...facts, ...ownFindings(task).map(findingNode)].sort((a, b) => a.id - b.id);
}

function describe({ id, type, state, payload, at }: GraphNode) {
  const origin = state === 'origin' ? 'system' : 'work#1';
  return { id: String(id), type, payload: goJson(payload), priority: 0, state, origin, ts: timestamp(at) };
}

/** Upstream lacks these. */
export const forkRoutes: Routes = {
  'GET /api/exploration/nodes': ({ state, query }) => {
    const kind = query.get('kind');
    const nodes = ownNodes(state.tasks.get(state.queriedId(query))).filter(({ type }) => !kind || type === kind);
    if (query.get('order') !== 'asc') nodes.reverse();
    const page = positiveInteger(query.get('page')) ?? 1;
    // Echoed as asked for, although the page is clamped.
    const size = positiveInteger(query.get('size')) ?? 20;
    const items = pageOf(nodes, page, size).map(describe);
    return json({ items, total: nodes.length, page, size, edges: [], refs: {}, assets: {} });
  },
};

export const graphRoutes: Routes = {
  'GET /api/exploration/graph': ({ state, query }) => {
    const task = state.tasks.get(state.queriedId(query));
    const inherited = (task ? inheritedFindings(state, task) : []).map((finding) => ({
      ...describe(findingNode(finding)),
      inherited: true,
      source_task_id: finding.taskId,
    }));
    return json({ nodes: [...ownNodes(task).slice(0, GRAPH_CAP).map(describe), ...inherited], edges: [] });
  },

  'GET /api/exploration/intents': ({ state, query }) => {
    const intents = state.tasks.get(state.queriedId(query))?.intents ?? [];
    const limit = Math.min(positiveInteger(query.get('limit')) ?? 300, INTENT_CAP);
    const nodes = intents.map(({ nodeId, ...intent }) =>
      describe({ id: nodeId, type: 'intent', payload: {}, ...intent }),
    );
    return json(nodes.slice(0, limit));
  },

  'GET /api/report': ({ state, query }) => {
    const task = state.task(state.queriedId(query));
    const sections = ownFindings(task)
      .slice(-REPORT_CAP)
      .map(({ severity, vulnclass, summary, poc }) => `## [${severity}] ${vulnclass}\n\n${summary}\n\n${poc}`);
    const body = [`# ${task.description}`, task.goal, ...sections].join('\n\n');
    return { status: 200, headers: { 'content-type': 'text/markdown; charset=utf-8' }, body };
  },
};
