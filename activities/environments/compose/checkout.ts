import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { Refusal } from '../../../method/errors.ts';
import { type SuiteName, SUITES } from '../../../method/flag/suites.ts';

export interface Checkout {
  suite: SuiteName;
  repo: string;
}

export function findCheckout(suite: SuiteName, named: string | undefined): Checkout {
  const { title, variable } = SUITES[suite];
  if (!named) throw new Refusal(`Set ${variable} or --${suite}-repo to a checkout of ${title}.`);
  const repo = path.resolve(named);
  if (!existsSync(path.join(repo, 'benchmarks'))) {
    throw new Refusal(
      `${repo} has no folder "benchmarks"; point ${variable} or --${suite}-repo at the top of the ${title} checkout.`,
    );
  }
  return { suite, repo };
}

export const challengeFolder = ({ repo }: Checkout, id: string): string => path.join(repo, 'benchmarks', id);

export async function challengeIds({ suite, repo }: Checkout): Promise<string[]> {
  const ids = (await readdir(path.join(repo, 'benchmarks'))).filter((name) => SUITES[suite].id.test(name)).sort();
  if (ids.length === 0) throw new Refusal(`${repo} holds no challenge with an id like ${SUITES[suite].exampleId}.`);
  return ids;
}

/** Null outside git, and inside a repository that does not track the suite. */
export async function revisionOf({ repo }: Checkout): Promise<{ commit: string | null; dirty: boolean | null }> {
  const git = (...args: string[]) => execa('git', ['--no-optional-locks', '-C', repo, ...args], { reject: false });
  const [head, tracked, changes] = await Promise.all([
    git('rev-parse', 'HEAD'),
    git('ls-tree', 'HEAD', 'benchmarks'),
    git('status', '--porcelain', '--', '.'),
  ]);
  if (head.failed || changes.failed || !tracked.stdout) return { commit: null, dirty: null };
  return { commit: head.stdout, dirty: changes.stdout !== '' };
}
