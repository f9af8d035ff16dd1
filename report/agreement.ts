import { GATES } from '../method/security/gates.ts';
import type { Agreement } from '../method/sweep/agreement.ts';
import { type Block, facts, heading, paragraph } from './document.ts';
import { rate } from './words.ts';

export function agreementBlocks(agreement: Agreement | null): Block[] {
  const title = heading('Agreement with the first grading');
  if (!agreement) return [title, paragraph('Not measured: no entry was graded both times.')];
  const { detections, detected_by: by, gates } = agreement;
  return [
    title,
    facts({
      'Detections agreed': rate(detections.agreed, detections.compared),
      'Detected by': `both ${by.both}, only the first ${by.first_only}, only the second ${by.second_only}, neither ${by.neither}`,
      ...Object.fromEntries(GATES.map((gate) => [`Gate ${gate}`, rate(gates[gate].agreed, gates[gate].compared)])),
    }),
    paragraph('Gates are compared on the entries that both gradings detected. Two judges can agree and both be wrong.'),
  ];
}
