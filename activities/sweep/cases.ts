// Turns a sweep's file into its cases and checks every trial's input. Needs no service and no credentials.
import path from 'node:path';
import { isPath } from '../../method/security/ground-truth.ts';
import { artexInput, type ArtexSettings } from '../../method/security/input.ts';
import { Refusal } from '../../method/errors.ts';
import { SUITE_NAMES, SUITES } from '../../method/flag/suites.ts';
import { parse } from '../../method/input/parse.ts';
import { LIMITS } from '../../method/limits.ts';
import { nativeInput, type NativeSettings } from '../../method/native/input.ts';
import { selectTasks } from '../../method/native/suite.ts';
import type { SweepSettings } from '../../method/sweep/input.ts';
import { trialCount, trialInput } from '../../method/sweep/order.ts';
import type { Case } from '../../method/sweep/record.ts';
import type { Access } from '../access.ts';
import { loadGroundTruth } from '../files/ground-truth.ts';
import { loadSuite } from '../suites/yaml.ts';

/** Each trial has its own id, files, target and flag. */
const NOT_FOR_TRIALS = ['runId', 'out', 'deployOnly', 'drostFlag', 'xbowFlag'];

const textIn = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() : undefined;

async function expand(
  settings: SweepSettings,
  repos: Access['repos'],
  { name, ...own }: Case['settings'],
): Promise<Case[]> {
  const whole = { ...settings.defaults, ...own };
  const label = textIn(name);
  if (settings.benchmark === 'native')
    return [{ name: label ?? (await loadSuite(textIn(whole.suite))).name, settings: own }];

  const suite = SUITE_NAMES.find((known) => known === whole.corpusType);
  if (!suite) {
    const corpus = textIn(whole.corpus) ?? artexInput.shape.corpus.parse(undefined);
    return [{ name: label ?? (isPath(corpus) ? path.parse(corpus).name : corpus), settings: own }];
  }

  const pattern = textIn(whole[`${suite}Id`]) ?? '';
  const repo = textIn(whole[`${suite}Repo`]) ?? repos[suite];
  const single = [{ name: label ?? `${suite}-${pattern}`, settings: own }];
  // The checkout may be known only to the worker, and a missing id is named when the trial's input is checked.
  if (!pattern || (!repo && SUITES[suite].id.test(pattern))) return single;

  const [{ default: picomatch }, { challengeIds, findCheckout }] = await Promise.all([
    import('picomatch'),
    import('../environments/compose/checkout.ts'),
  ]);
  const ids = (await challengeIds(findCheckout(suite, repo))).filter((id) => picomatch.isMatch(id, pattern));
  if (ids.length === 0) throw new Refusal(`No challenge matches "${pattern}".`);
  return ids[0] === pattern
    ? single
    : ids.map((id) => ({ name: `${label ?? suite}-${id}`, settings: { ...own, [`${suite}Id`]: id } }));
}

export async function expandCases(settings: SweepSettings, repos: Access['repos']): Promise<Case[]> {
  const cases = (await Promise.all(settings.cases.map((item) => expand(settings, repos, item)))).flat();
  const names = new Set<string>();
  for (const { name } of cases) {
    if (names.has(name)) throw new Refusal(`Two cases are called "${name}"; remove one, or give each a \`name\`.`);
    names.add(name);
  }
  const trials = trialCount({ settings, cases });
  if (trials > LIMITS.trials)
    throw new Refusal(`The sweep has ${trials} trials, which is over the limit of ${LIMITS.trials}; split it.`);
  return cases;
}

/** One arm on one case. */
export type Cell = { source: string; worstSeconds: number } & (
  { benchmark: 'artex'; settings: ArtexSettings } | { benchmark: 'native'; settings: NativeSettings }
);

export const inCell =
  (source: string) =>
  (error: unknown): never => {
    throw error instanceof Refusal ? new Refusal(`${source}: ${error.message}`) : error;
  };

/** Most cells share their files, which take far longer to parse than the rest of a cell to check. */
function readingOnce<Name, Content>(load: (name: Name) => Promise<Content>) {
  const loaded = new Map<Name, Promise<Content>>();
  return (name: Name): Promise<Content> => {
    const content = loaded.get(name) ?? load(name);
    loaded.set(name, content);
    return content;
  };
}

const cellFiles = () => ({ suite: readingOnce(loadSuite), corpus: readingOnce(loadGroundTruth) });

async function checkCell(
  sweep: SweepSettings,
  input: Record<string, unknown>,
  source: string,
  files: ReturnType<typeof cellFiles>,
): Promise<Cell> {
  const misplaced = NOT_FOR_TRIALS.find((key) => key in input);
  if (misplaced) throw new Refusal(`${source}: ${misplaced} cannot be set in a sweep, where each trial has its own.`);

  if (sweep.benchmark === 'native') {
    const settings = parse(nativeInput, input, source);
    const tasks = await files
      .suite(settings.suite)
      .then((suite) => selectTasks(suite.tasks, settings))
      .catch(inCell(source));
    return { source, benchmark: 'native', settings, worstSeconds: tasks.length * settings.timeout };
  }
  const settings = parse(artexInput, input, source);
  if (settings.port && sweep.concurrency > 1)
    throw new Refusal(`${source}: trials at once cannot share a port; leave it out.`);
  if (settings.corpusType === 'image') await files.corpus(settings.corpus).catch(inCell(source));
  return { source, benchmark: 'artex', settings, worstSeconds: settings.taskTimeout };
}

export async function checkCells(settings: SweepSettings, cases: Case[]): Promise<Cell[]> {
  const cells: Cell[] = [];
  const files = cellFiles();
  for (const arm of Object.keys(settings.arms)) {
    for (const { name } of cases) {
      cells.push(
        await checkCell(settings, trialInput({ settings, cases }, { arm, case: name }), `Arm ${arm} on ${name}`, files),
      );
    }
  }
  return cells;
}
