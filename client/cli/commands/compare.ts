import { type Command, Option } from 'commander';
import { z } from 'zod';
import { type CiGate, ciGateFields } from '../../../method/compare/ci-gate.ts';
import type { Comparison } from '../../../method/compare/compare.ts';
import type { Side } from '../../../method/compare/side.ts';
import { Refusal } from '../../../method/errors.ts';
import { shellWord } from '../../../method/wording.ts';
import type { Store } from '../../../store/store.ts';
import { addFlags, parseFlags } from '../flags.ts';
import { fail, JSON_FLAG, type JsonFlag, print, say, show } from '../output.ts';

const FORMATS = ['md', 'json', 'html', 'junit'] as const;

interface Flags extends JsonFlag {
  force?: boolean;
  margin?: string;
  format?: (typeof FORMATS)[number];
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

async function printComparison(comparison: Comparison, format: Flags['format'], gate: CiGate): Promise<void> {
  const document = (await import('../../../report/compare.ts')).comparisonDocument(comparison);
  switch (format) {
    case 'md':
      return print((await import('../../../report/markdown.ts')).toMarkdown(document));
    case 'html':
      return print(await (await import('../../../report/formats.ts')).pageOf(document));
    case 'junit':
      return print((await import('../../../report/junit.ts')).comparisonToJunit(comparison, gate));
    default:
      return show({ json: format === 'json' }, comparison, () => document);
  }
}

export function compare(program: Command): void {
  const command = program
    .command('compare')
    .description('say whether B is better or worse than the baseline A on these tasks, or that the runs cannot tell')
    .argument('<a>', 'the baseline: a run, a sweep, SWEEP@ARM, or a result file or its folder')
    .argument('<b>', 'what the verdict is about, named in the same ways')
    .option('--force', 'compare even if the method, ground truth, target or judge differs');
  addFlags(command, ciGateFields)
    .addOption(new Option('--format <format>', 'what to print, instead of plain text').choices(FORMATS))
    .option(...JSON_FLAG)
    .action(async (a: string, b: string, flags: Flags) => {
      const { margin, ...gate } = parseFlags(z.object(ciGateFields), flags);
      const { compareSides } = await import('../../../method/compare/compare.ts');
      const { whyComparisonFails } = await import('../../../report/ci-gate.ts');
      const options = { force: flags.force, margin: flags.margin ? margin : undefined };
      const comparison = compareSides(...(await loadBoth(a, b)), options);
      if (comparison.verdict === 'not_compared') {
        const mend = comparison.forcible ? ' --force compares them anyway.' : '';
        throw new Refusal(`${a} (A) and ${b} (B) cannot be compared: ${comparison.why}.${mend}`);
      }
      await printComparison(comparison, flags.json ? 'json' : flags.format, gate);
      const failure = whyComparisonFails(comparison, { a, b }, gate);
      if (failure) fail(failure);
    });
}
