import type { Command } from 'commander';
import { z } from 'zod';
import { artexInput } from '../../../method/security/input.ts';
import { SUITE_NAMES } from '../../../method/flag/suites.ts';
import { nativeInput } from '../../../method/native/input.ts';
import { withAbsolutePaths } from '../../paths.ts';
import { addFlags, parseFlags } from '../flags.ts';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';
import { selectedTasks, showTasks } from './native.ts';

const { drostRepo, drostId, xbowRepo, xbowId, allowUnsafeChallenge } = artexInput.shape;
const selection = z.object({
  corpus: z.string().optional().describe('one corpus, by name or path'),
  corpusType: z
    .enum(['image', ...SUITE_NAMES, 'native'])
    .default('image')
    .describe('what kind of corpus'),
  ...{ drostRepo, drostId, xbowRepo, xbowId, allowUnsafeChallenge },
});

const { suite, container, image, engine, gitUrl, noNet, only } = nativeInput.shape;
const sandbox = z.object({ suite, container, image, engine, gitUrl, noNet, only });

type Flags = JsonFlag & { corpusType?: string; suite?: string };

/** The settings of the native suite that is meant, if one is. */
function nativeSuite(flags: Flags, file = flags.suite) {
  if (flags.corpusType !== 'native' && !flags.suite) return undefined;
  return parseFlags(nativeInput, {
    ...parseFlags(sandbox, withAbsolutePaths({ ...flags, suite: file })),
    subject: 'oracle',
  });
}

/** Prints what there is, and returns how many of them cannot run. */
async function inspect(names: string[], flags: JsonFlag): Promise<number> {
  const { inspectChallenges, inspectCorpora } = await import('../../corpora.ts');
  const chosen = parseFlags(selection, flags);
  const failing = (items: { problem: string | null }[]) => items.filter((item) => item.problem).length;

  if (chosen.corpusType === 'image' || chosen.corpusType === 'native') {
    const corpora = await inspectCorpora([...names, ...(chosen.corpus ? [chosen.corpus] : [])]);
    await show(flags, corpora, () => [
      ['CORPUS', 'ENTRIES', 'VERSION', 'IMAGE', ''],
      ...corpora.map((item) => [
        item.id,
        String(item.entries ?? ''),
        item.version ?? '',
        item.image ?? '',
        item.problem ?? 'ok',
      ]),
    ]);
    return failing(corpora);
  }

  const suite = chosen.corpusType;
  const id = chosen[`${suite}Id`];
  const options = {
    repo: chosen[`${suite}Repo`],
    ids: id ? [...names, id] : names,
    allowUnsafe: chosen.allowUnsafeChallenge,
  };
  const challenges = await inspectChallenges(suite, options);
  await show(flags, challenges, () => [
    ['CHALLENGE', 'LEVEL', 'MAIN PORT', 'TAGS', ''],
    ...challenges.map((item) => [
      item.id,
      String(item.level ?? ''),
      item.main_port ?? '',
      item.tags?.join(', ') ?? '',
      item.problem ?? 'ok',
    ]),
  ]);
  say(`${challenges.length - failing(challenges)} of ${challenges.length} can run.`);
  return failing(challenges);
}

export function corpus(program: Command): void {
  const command = program.command('corpus').description('list and check what can be run');
  const subcommand = (name: string) =>
    addFlags(command.command(name), { ...selection.shape, ...sandbox.shape }).option(...JSON_FLAG);
  subcommand('list')
    .description("list the corpora, a flag suite's challenges or a native suite's tasks")
    .action(async (flags: Flags) => {
      const settings = nativeSuite(flags);
      await (settings ? showTasks(settings, flags) : inspect([], flags));
    });
  subcommand('check')
    .description('check them all, or those named; exits 1 if one is unfit. Only a native suite needs an engine')
    .argument('[names...]', 'corpus names, paths or challenge ids')
    .action(async (names: string[], flags: Flags) => {
      const settings = nativeSuite(flags, names[0]);
      if (settings) await selectedTasks(settings);
      const unfit = settings
        ? await (await import('../check-suite.ts')).checkSuite(settings, flags)
        : await inspect(names, flags);
      if (unfit) process.exitCode = 1;
    });
}
