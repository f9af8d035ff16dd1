import type { Command } from 'commander';
import { JSON_FLAG, type JsonFlag, show } from '../output.ts';

async function inspect(names: string[], flags: JsonFlag) {
  const { inspectCorpora } = await import('../../corpora.ts');
  const corpora = await inspectCorpora(names);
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
  return corpora;
}

export function corpus(program: Command): void {
  const command = program.command('corpus').description('list and check what can be run');
  command
    .command('list')
    .description('list the corpora')
    .option(...JSON_FLAG)
    .action(async (flags: JsonFlag) => void (await inspect([], flags)));
  command
    .command('check')
    .description('check corpora, all of them unless some are named; exits 1 if one cannot run')
    .argument('[names...]', 'names or paths')
    .option('--corpus <name>', 'the same as naming it')
    .option(...JSON_FLAG)
    .action(async (names: string[], flags: JsonFlag & { corpus?: string }) => {
      const corpora = await inspect([...names, ...(flags.corpus ? [flags.corpus] : [])], flags);
      if (corpora.some((item) => item.problem)) process.exitCode = 1;
    });
}
