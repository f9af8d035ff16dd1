// How each flag, entry and task fared across the runs of one arm.
import { z } from 'zod';
import { perGate } from '../security/gates.ts';
import type { SideCase } from '../compare/side.ts';
import { distinct, groupBy } from '../group.ts';
import { REASONS } from '../vocabulary.ts';
import { detectionMark, flagMark, isHit, type Mark, taskMark } from '../marks.ts';

export const count = z.object({ hits: z.int(), n: z.int().describe('runs in which it was measured') });
export type Count = z.output<typeof count>;

const pattern = count.extend({ case: z.string(), flaky: z.boolean().describe('a hit in some runs and not in others') });

export const patterns = z.object({
  flags: z.array(pattern),
  entries: z.array(
    pattern.extend({ id: z.string(), title: z.string().optional(), gates: z.object(perGate(() => count)) }),
  ),
  tasks: z.array(
    pattern.extend({
      id: z.string(),
      category: z.string(),
      tier: z.string(),
      timeouts: z.int(),
      excluded: z.int(),
      reasons: z.array(z.enum(REASONS)).optional().describe('why it was excluded'),
    }),
  ),
});
export type Patterns = z.output<typeof patterns>;

const countOf = (results: (boolean | null | undefined)[]): Count => ({
  hits: results.filter(Boolean).length,
  n: results.filter((result) => typeof result === 'boolean').length,
});

function patternOf(name: string, marks: Mark[]) {
  const { hits, n } = countOf(marks.map(isHit));
  return { case: name, hits, n, flaky: hits > 0 && hits < n };
}

const byId = <T extends { id: string }>(items: T[]) => [...groupBy(items, (item) => item.id)];

export const patternsOf = (cases: readonly SideCase[]): Patterns => ({
  flags: cases.flatMap(({ name, observations }) => {
    const captures = observations.flatMap((run) => (run.flag ? [flagMark(run.flag)] : []));
    return captures.length ? [patternOf(name, captures)] : [];
  }),
  entries: cases.flatMap(({ name, observations }) =>
    byId(observations.flatMap((run) => run.entries)).map(([id, runs]) => {
      const detections = runs.map(detectionMark);
      const gates = perGate((gate) => countOf(runs.map((run) => run.gates?.[gate])));
      const title = runs.findLast((run) => run.title)?.title;
      return { id, ...(title && { title }), ...patternOf(name, detections), gates };
    }),
  ),
  tasks: cases.flatMap(({ name, observations }) =>
    byId(observations.flatMap((run) => run.tasks)).map(([id, runs]) => {
      const passes = runs.map(taskMark);
      const ended = (result: 'TIMEOUT' | null) => runs.filter((run) => run.result === result).length;
      const { category, tier } = runs[0];
      const reasons = distinct(runs.flatMap((run) => run.reason ?? []));
      return {
        id,
        ...patternOf(name, passes),
        category,
        tier,
        timeouts: ended('TIMEOUT'),
        excluded: ended(null),
        reasons,
      };
    }),
  ),
});
