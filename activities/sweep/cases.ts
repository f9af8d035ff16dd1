// Turns a sweep's file into its cases and checks every trial's input. Needs no service and no credentials.
import path from 'node:path';
import type { PlanOf } from '../../method/benchmarks.ts';
import { isPath } from '../../method/security/ground-truth.ts';
import { artexInput } from '../../method/security/input.ts';
import { Refusal } from '../../method/errors.ts';
import { SUITE_NAMES, SUITES } from '../../method/flag/suites.ts';
import { distinct } from '../../method/group.ts';
import { parse } from '../../method/input/parse.ts';
import { LIMITS } from '../../method/limits.ts';
import { isMetered, nativeInput } from '../../method/native/input.ts';
import { agentTimeOf, selectTasks } from '../../method/native/suite.ts';
import type { Benchmark } from '../../method/run.ts';
import { sum } from '../../method/stats/numbers.ts';
import type { SweepSettings } from '../../method/sweep/input.ts';
import { trialCount, trialInput } from '../../method/sweep/order.ts';
import type { Case } from '../../method/sweep/record.ts';
import type { Access } from '../access.ts';
import { type InputFiles, inputFiles } from '../files/inputs.ts';
import { loadSuite } from '../suites/yaml.ts';

/** Each trial has its own id, files, target and flag. */
const NOT_FOR_TRIALS = ['runId', 'out', 'deployOnly', 'drostFlag', 'xbowFlag'];

const textIn = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() : undefined;

type CaseSettings = Case['settings'];

/** A case of the sweep's file. `whole` is its `own` settings over the sweep's defaults. */
interface WrittenCase {
  label?: string;
  own: CaseSettings;
  whole: CaseSettings;
}

async function expandSecurityCase({ label, own, whole }: WrittenCase, repos: Access['repos']): Promise<Case[]> {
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

/** One arm on one case. */
export interface Cell<Name extends Benchmark = Benchmark> {
  arm: string;
  source: string;
  settings: PlanOf<Name>['settings'];
  /** The agent's time if it uses all that it may. */
  worstSeconds: number;
  /** How many tasks, entries or flags make up its score. */
  items: number;
  countsTokens: boolean;
}

export const unmeteredArms = (cells: readonly Cell[]): string[] =>
  distinct(cells.filter((cell) => !cell.countsTokens).map(({ arm }) => arm));

export const inCell =
  (source: string) =>
  (error: unknown): never => {
    throw error instanceof Refusal ? new Refusal(`${source}: ${error.message}`) : error;
  };

interface CellCheck {
  sweep: SweepSettings;
  input: Record<string, unknown>;
  source: string;
  files: InputFiles;
}

interface CaseRules<Name extends Benchmark> {
  expand(written: WrittenCase, repos: Access['repos']): Promise<Case[]>;
  check(cell: CellCheck): Promise<Omit<Cell<Name>, 'arm' | 'source'>>;
}

/** Apart from ../benchmarks.ts, so that a dry run loads no engine or model client. */
const CASE_RULES: { [Name in Benchmark]: CaseRules<Name> } = {
  artex: {
    expand: expandSecurityCase,
    async check({ sweep, input, source, files }) {
      const settings = parse(artexInput, input, source);
      if (settings.port && sweep.concurrency > 1)
        throw new Refusal(`${source}: trials at once cannot share a port; leave it out.`);
      const corpus = settings.corpusType === 'image' && (await files.corpus(settings.corpus).catch(inCell(source)));
      const items = corpus ? corpus.entries.length : 1;
      return { settings, worstSeconds: settings.taskTimeout, items, countsTokens: true };
    },
  },
  native: {
    async expand({ label, own, whole }) {
      return [{ name: label ?? (await loadSuite(textIn(whole.suite))).name, settings: own }];
    },
    async check({ input, source, files }) {
      const settings = parse(nativeInput, input, source);
      const tasks = await files
        .suite(settings.suite)
        .then((suite) => selectTasks(suite.tasks, settings))
        .catch(inCell(source));
      if (settings.agent) await files.recipe(settings.agent).catch(inCell(source));
      const worstSeconds = sum(tasks.map((task) => agentTimeOf(settings, task)));
      return { settings, worstSeconds, items: tasks.length, countsTokens: isMetered(settings) };
    },
  },
};

export async function expandCases(settings: SweepSettings, repos: Access['repos']): Promise<Case[]> {
  const expand = ({ name, ...own }: CaseSettings) =>
    CASE_RULES[settings.benchmark].expand({ label: textIn(name), own, whole: { ...settings.defaults, ...own } }, repos);
  const cases = (await Promise.all(settings.cases.map(expand))).flat();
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

export async function checkCells(settings: SweepSettings, cases: Case[], files = inputFiles()): Promise<Cell[]> {
  const cells: Cell[] = [];
  for (const arm of Object.keys(settings.arms)) {
    for (const { name } of cases) {
      const source = `Arm ${arm} on ${name}`;
      const input = trialInput({ settings, cases }, { arm, case: name });
      const misplaced = NOT_FOR_TRIALS.find((key) => key in input);
      if (misplaced)
        throw new Refusal(`${source}: ${misplaced} cannot be set in a sweep, where each trial has its own.`);
      const checked = await CASE_RULES[settings.benchmark].check({ sweep: settings, input, source, files });
      cells.push({ arm, source, ...checked });
    }
  }
  return cells;
}
