import { type Command, Option } from 'commander';
import type { Side } from '../../../method/compare/side.ts';
import { Refusal } from '../../../method/errors.ts';
import { shellWord } from '../../../method/wording.ts';
import type { Store } from '../../../store/store.ts';
import { JSON_FLAG, type JsonFlag, print, say, show } from '../output.ts';

interface Flags extends JsonFlag {
  force?: boolean;
  failOnRegression?: boolean;
  format?: 'md' | 'json' | 'html';
}

async function connect(): Promise<Store> {
  const { locateServices } = await import('../../../worker/services.ts');
  const { openStore } = await import('../../../store/store.ts');
  return openStore((await locateServices(say)).databaseUrl);
}

async function loadBoth(a: string, b: string): Promise<[Side, Side]> {
  const { loadSides } = await import('../../../activities/sides.ts');
  let store: Store | undefined;
  const load = async (reference: string) => {
    const sides = await loadSides(async () => (store ??= await connect()), reference);
    if (sides[0] && sides.length === 1) return sides[0];
    const choices = sides.map((side) => shellWord(`${reference}@${side.arm ?? ''}`));
    throw new Refusal(`${reference} has ${sides.length} arms; name one of ${choices.join(', ')}.`);
  };
  try {
    return [await load(a), await load(b)];
  } finally {
    await store?.close();
  }
}

export function compare(program: Command): void {
  program
    .command('compare')
    .description('say whether B is better or worse than the baseline A, or that the data cannot tell')
    .argument('<a>', 'the baseline: a run, a sweep, SWEEP@ARM, or a result file or its folder')
    .argument('<b>', 'what the verdict is about, named in the same ways')
    .option('--force', 'compare even if the method, ground truth, target or judge differs')
    .option('--fail-on-regression', 'exit 1 if B is worse than A')
    .addOption(new Option('--format <format>', 'what to print, instead of plain text').choices(['md', 'json', 'html']))
    .option(...JSON_FLAG)
    .action(async (a: string, b: string, flags: Flags) => {
      const { compareSides } = await import('../../../method/compare/compare.ts');
      const { comparisonDocument } = await import('../../../report/compare.ts');
      const { toMarkdown } = await import('../../../report/markdown.ts');
      const { pageOf } = await import('../../../report/formats.ts');
      const comparison = compareSides(...(await loadBoth(a, b)), flags);
      if (comparison.verdict === 'not_compared') {
        const mend = comparison.forcible ? ' --force compares them anyway.' : '';
        throw new Refusal(`${a} (A) and ${b} (B) cannot be compared: ${comparison.why}.${mend}`);
      }
      const format = flags.json ? 'json' : flags.format;
      if (format === 'md') print(toMarkdown(comparisonDocument(comparison)));
      else if (format === 'html') print(await pageOf(comparisonDocument(comparison)));
      else await show({ json: format === 'json' }, comparison, () => comparisonDocument(comparison));
      if (flags.failOnRegression && comparison.verdict === 'worse') process.exitCode = 1;
    });
}
