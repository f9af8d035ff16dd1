import { z } from 'zod';
import { blanksOmitted, port, text } from '../input/fields.ts';
import { uniqueIds } from '../input/parse.ts';
import { LIMITS } from '../limits.ts';

const terms = z.array(text());

export const entry = z.object({
  id: text(),
  title: text(),
  cwe: z
    .string()
    .trim()
    .nullable()
    .transform((cwe) => cwe ?? ''),
  classes: terms.describe('labels that pass the class gate'),
  components: terms.describe('endpoints or features that pass the component gate'),
  mechanism_keywords: terms.describe('terms specific to the mechanism'),
  proof_hint: z.string().trim().describe('what a working proof looks like'),
});
export type Entry = z.output<typeof entry>;

/** A corpus file. Fields that only people read, such as `notes`, are let through and dropped. */
export const groundTruthFile = blanksOmitted(
  z.object({
    version: z.union([text(), z.number().transform(String)]).optional(),
    image: text().optional().describe('the image that the entries describe, pinned by tag or digest'),
    container_port: port().optional(),
    task_goal_template: z.string().trim().optional().describe('every {url} is replaced by the target'),
    findings: z.array(entry).min(1).max(LIMITS.entries).superRefine(uniqueIds),
  }),
);

export interface GroundTruth {
  corpus: string;
  version: string;
  entries: Entry[];
  goalTemplate?: string;
  image?: string;
  containerPort?: number;
}

export function toGroundTruth(name: string, file: z.output<typeof groundTruthFile>): GroundTruth {
  return {
    corpus: name,
    version: file.version ?? 'v1',
    entries: file.findings,
    goalTemplate: file.task_goal_template || undefined,
    image: file.image,
    containerPort: file.container_port,
  };
}

/** `--corpus` takes a name or a file's path. */
export const isPath = (corpus: string): boolean => /[\\/]|\.(json|ya?ml)$/i.test(corpus);
