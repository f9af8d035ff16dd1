import { z } from 'zod';
import { GATES } from '../security/gates.ts';
import { count, patternsOf } from '../sweep/patterns.ts';
import { item } from './contrast.ts';
import type { CasePair } from './pairs.ts';

export const gateShift = item.extend({ gate: z.enum(GATES), a: count, b: count });
export type GateShift = z.output<typeof gateShift>;

/** The gates that an entry passes more or less often in B. One gained and another lost can leave its points the same. */
export const gateShifts = (pairs: readonly CasePair[]): GateShift[] =>
  pairs.flatMap((pair) => {
    const inB = new Map(patternsOf([pair.b]).entries.map((entry) => [entry.id, entry.gates]));
    return patternsOf([pair.a]).entries.flatMap(({ id, title, gates }) =>
      GATES.flatMap((gate) => {
        const [a, b] = [gates[gate], inB.get(id)?.[gate]];
        const shifted = b !== undefined && a.hits * b.n !== b.hits * a.n;
        return shifted ? { case: pair.a.name, id, ...(title && { title }), gate, a, b } : [];
      }),
    );
  });
