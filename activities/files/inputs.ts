// A sweep reads its corpora, suites and recipes once, so that editing one cannot make its trials mix versions.
import type { Recipe } from '../../method/metering/recipe.ts';
import type { GroundTruth } from '../../method/security/ground-truth.ts';
import type { PlannedFiles, SweepPlan } from '../../method/sweep/record.ts';
import type { Store } from '../../store/store.ts';
import { loadSuite } from '../suites/yaml.ts';
import { loadGroundTruth } from './ground-truth.ts';
import { loadRecipe } from './recipes.ts';

export interface InputFiles {
  corpus(name: string): Promise<GroundTruth>;
  /** Without a file, the suite that ships in the package. */
  suite(file?: string): Promise<PlannedFiles['suites'][string]>;
  recipe(agent: string): Promise<Recipe>;
  /** All that has been read, for a sweep's plan. */
  contents(): Promise<PlannedFiles>;
}

function readingOnce<Content>(load: (name: string) => Promise<Content>, known: Record<string, Content> = {}) {
  const contents = new Map<string, Promise<Content>>(
    Object.entries(known).map(([name, content]) => [name, Promise.resolve(content)]),
  );
  return {
    read(name: string): Promise<Content> {
      const content = contents.get(name) ?? load(name);
      contents.set(name, content);
      return content;
    },
    async all(): Promise<Record<string, Content>> {
      const entries = [...contents].map(async ([name, content]) => [name, await content] as const);
      return Object.fromEntries(await Promise.all(entries));
    },
  };
}

/** Reads each file at most once, and not at all if it is among the `planned`. */
export function inputFiles(planned?: PlannedFiles): InputFiles {
  const corpora = readingOnce(loadGroundTruth, planned?.corpora);
  const suites = readingOnce((file) => loadSuite(file || undefined), planned?.suites);
  const recipes = readingOnce(loadRecipe, planned?.recipes);
  return {
    corpus: (name) => corpora.read(name),
    suite: (file = '') => suites.read(file),
    recipe: (agent) => recipes.read(agent),
    contents: async () => ({ corpora: await corpora.all(), suites: await suites.all(), recipes: await recipes.all() }),
  };
}

/** For a trial, the files as its sweep read them. For any other run, as they are now. */
export async function inputFilesOf(store: Store, runId: string): Promise<InputFiles> {
  const sweepId = await store.attempts.sweepOf(runId);
  return inputFiles(sweepId ? (await store.runs.get<SweepPlan>(sweepId)).plan.files : undefined);
}
