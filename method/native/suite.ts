import { z } from 'zod';
import { Refusal } from '../errors.ts';
import { blanksOmitted, list, seconds, text, toggle } from '../input/fields.ts';
import { uniqueIds } from '../input/parse.ts';
import { LIMITS } from '../limits.ts';
import { DEFAULT_TIMEOUT, unixLines } from './input.ts';

const DEFAULT_CHECK_TIMEOUT = 120;

const segments = (artifact: string) => artifact.split('/').filter((segment) => segment && segment !== '.');

/** Artifacts are removed from the user's own container, so each must name something inside the working folder. */
const artifact = z
  .string()
  .trim()
  .refine((name) => !/^[/~]/.test(name), 'is absolute; name a file inside the working folder')
  .refine((name) => segments(name).length > 0, 'is empty; name a file inside the working folder')
  .refine((name) => !segments(name).includes('..'), 'climbs out of the working folder')
  .refine((name) => !/[*?\p{Cc}]/u.test(name), 'must be one plain name, not a pattern')
  .overwrite((name) => segments(name).join('/'));

const script = z.string().trim().overwrite(unixLines).optional();

const task = blanksOmitted(
  z.strictObject({
    id: text(),
    category: text().default('general'),
    tier: text().default('any'),
    prompt: text().describe('what the agent is told; {git_url} is replaced'),
    setup: script.describe('sh, run before the agent'),
    check: text()
      .max(LIMITS.checkLength, `is over ${LIMITS.checkLength} characters; put its data in the image or the setup`)
      .overwrite(unixLines)
      .describe('sh, run after the agent; the task passes when it exits 0'),
    timeout: seconds().optional().describe(`seconds for the agent (${DEFAULT_TIMEOUT}); --timeout wins over it`),
    check_timeout: seconds().optional().describe(`seconds for the check (${DEFAULT_CHECK_TIMEOUT})`),
    workdir: text().optional().describe('the folder in which the task is done and checked (the home folder)'),
    artifacts: list(artifact).default([]).describe('files and folders that are removed before and after the task'),
    solution: script.describe('sh that passes the check; the oracle runs it'),
    network: toggle().describe('--no-net skips it, and the git URL is probed before it'),
    canary: toggle().describe('marked in reports as a regression canary'),
  }),
);
export type Task = z.output<typeof task>;

/** Seconds for the agent: what the user typed, else the task's own limit. */
export const agentTimeOf = (settings: { timeout?: number }, task?: Task): number =>
  settings.timeout ?? task?.timeout ?? DEFAULT_TIMEOUT;

export const checkTimeOf = (task: Task): number => task.check_timeout ?? DEFAULT_CHECK_TIMEOUT;

export const suiteFile = blanksOmitted(
  z.strictObject({
    $schema: z.string().optional(),
    name: text().optional(),
    version: z.union([text(), z.number().transform(String)]).default('unversioned'),
    notes: z.union([z.string(), z.array(z.string())]).optional(),
    git_url: text().optional().describe('scripts read it as $PROOFRUN_GIT_URL; --git-url overrides it'),
    tasks: z.array(task).min(1).max(LIMITS.entries).superRefine(uniqueIds),
  }),
);

export type Suite = z.output<typeof suiteFile>;

export interface Selection {
  tier: readonly string[];
  category: readonly string[];
  only: readonly string[];
  noNet: boolean;
}

/** The filters combine with AND. A name that the suite does not have is refused, not ignored. */
export function selectTasks(tasks: readonly Task[], { tier, category, only, noNet }: Selection): Task[] {
  const filters = [
    ['id', only],
    ['tier', tier],
    ['category', category],
  ] as const;
  for (const [field, wanted] of filters) {
    const known = [...new Set(tasks.map((item) => item[field]))];
    const unknown = wanted.find((name) => !known.includes(name));
    if (unknown) throw new Refusal(`No task has the ${field} "${unknown}"; there are ${known.join(', ')}.`);
  }
  const selected = tasks.filter(
    (item) =>
      !(noNet && item.network) && filters.every(([field, wanted]) => !wanted.length || wanted.includes(item[field])),
  );
  if (selected.length === 0) throw new Refusal('No task passes all of these filters.');
  return selected;
}
