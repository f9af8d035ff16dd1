import type { Command } from 'commander';
import { z } from 'zod';
import { artexInput } from '../../../method/artex/input.ts';
import { addFlags, parseFlags } from '../flags.ts';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';

const { corpusType, drostRepo, drostId, xbowRepo, xbowId, allowUnsafeChallenge } = artexInput.shape;
const selection = z.object({
  corpus: z.string().optional().describe('one corpus, by name or path'),
  ...{ corpusType, drostRepo, drostId, xbowRepo, xbowId, allowUnsafeChallenge },
});

/** Prints what there is, and returns how many of them cannot run. */
async function inspect(names: string[], flags: JsonFlag): Promise<number> {
  const { inspectChallenges, inspectCorpora } = await import('../../corpora.ts');
  const chosen = parseFlags(selection, flags);
  const failing = (items: { problem: string | null }[]) => items.filter((item) => item.problem).length;

  if (chosen.corpusType === 'image') {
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
  const command = program.command('corpus').description('list and check what can be run; needs no engine');
  const subcommand = (name: string) => addFlags(command.command(name), selection.shape).option(...JSON_FLAG);
  subcommand('list')
    .description("list the corpora, or a suite's challenges")
    .action(async (flags: JsonFlag) => void (await inspect([], flags)));
  subcommand('check')
    .description('check them all, or those named; exits 1 if one cannot run')
    .argument('[names...]', 'corpus names, paths or challenge ids')
    .action(async (names: string[], flags: JsonFlag) => {
      if (await inspect(names, flags)) process.exitCode = 1;
    });
}
