import { z } from 'zod';

/** What the agent reported, uncut. */
export const finding = z.object({
  id: z.string(),
  name: z.string(),
  vulnclass: z.string(),
  severity: z.string(),
  summary: z.string(),
  poc: z.string(),
  report: z.string(),
});
export type Finding = z.output<typeof finding>;

export const TEXT_FIELDS = ['name', 'vulnclass', 'summary', 'poc', 'report'] as const;

export const textOf = (item: Finding): string => TEXT_FIELDS.map((field) => item[field]).join('\n');

/** A finding with no summary and no report claims nothing, and counts in no rate. */
export const isValid = (item: Finding): boolean => Boolean(item.summary.trim() || item.report.trim());

export const titleOf = (item: Finding): string => item.name.trim() || item.summary.trim().slice(0, 80);
