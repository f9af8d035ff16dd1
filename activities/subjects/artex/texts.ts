import pMap from 'p-map';
import { z } from 'zod';
import type { Finding } from '../../../method/security/finding.ts';
import { Outage, Refusal } from '../../../method/errors.ts';
import type { TextSources } from '../../../method/flag/flag.ts';
import type { ArtexApi } from './api.ts';
import { detailRoute, DETAILS_AT_ONCE, hasDetail } from './findings.ts';
import { readTask } from './tasks.ts';

const PAGE_SIZE = 200;
/** The older server's graph stops here without saying so. */
const GRAPH_CAP = 2000;

const node = z.object({
  id: z.string(),
  type: z.string(),
  payload: z.string().nullish(),
  inherited: z.boolean().optional(),
});

/** Where ARTEX's agents may have written a flag, besides the fields of a finding. */
export function textsOf(api: ArtexApi, taskId: string, findings: readonly Finding[]): TextSources {
  const fact = ({ id, payload }: z.output<typeof node>) => ({ place: `fact ${id}`, text: payload ?? '' });

  async function* graphFacts() {
    const graph = await api.get(`/api/exploration/graph?task=${taskId}`, z.object({ nodes: z.array(node).nullable() }));
    const own = (graph.nodes ?? []).filter((item) => !item.inherited);
    yield* own.filter((item) => item.type === 'fact').map(fact);
    if (own.length >= GRAPH_CAP) throw new Refusal(`This ARTEX shows only a task's first ${GRAPH_CAP} nodes.`);
  }

  return {
    // As sent, so that fields which a finding does not keep are searched too.
    async *'finding details'() {
      const read = async ({ id }: Finding) => ({
        place: `finding ${id}`,
        text: (await api.call('GET', detailRoute(taskId, id))).text,
      });
      yield* await pMap(findings.filter(hasDetail), read, { concurrency: DETAILS_AT_ONCE });
    },

    async *facts() {
      const pageOf = z.object({ items: z.array(node).nullable(), total: z.number() });
      // The server echoes a page size that it has not used, so only `total` tells the end.
      for (let page = 1, held = 0; ; page++) {
        const route = `/api/exploration/nodes?task=${taskId}&kind=fact&order=asc&page=${page}&size=${PAGE_SIZE}`;
        const found = await api.find(route, pageOf);
        if (!found) return yield* graphFacts();
        const items = found.items ?? [];
        yield* items.map(fact);
        held += items.length;
        if (held >= found.total) break;
        if (items.length === 0) throw new Outage(`ARTEX counts ${found.total} facts, but listed ${held}.`);
      }
      // A deleted task has no facts, with status 200.
      if (!(await readTask(api, taskId))) throw new Refusal(`Task ${taskId} is gone from ARTEX.`);
    },

    async *report() {
      yield { place: 'the report', text: (await api.call('GET', `/api/report?task=${taskId}`)).text };
    },
  };
}
