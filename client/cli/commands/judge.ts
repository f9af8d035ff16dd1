import type { Command } from 'commander';
import { z } from 'zod';
import { judgeFields } from '../../../method/security/input.ts';
import { Refusal } from '../../../method/errors.ts';
import { addFlags, parseFlags } from '../flags.ts';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';

const choice = z.object(judgeFields).pick({ judgeUrl: true, judgeModel: true, judgeTimeout: true });

export function judge(program: Command): void {
  const check = program.command('judge').description('check the judge').command('check');
  addFlags(check, choice.shape)
    .description('put the falsification battery to the judge; exits 1 if it fails a case')
    .option(...JSON_FLAG)
    .action(async (flags: JsonFlag) => {
      const { checkJudge } = await import('../../checks.ts');
      const { batteryBlocks } = await import('../../../report/battery.ts');
      const { unfit, ...result } = await checkJudge(parseFlags(choice, flags));
      const title = `${result.model}${result.demo ? ' (a stand-in)' : ''}`;
      await show(flags, result, () => ({ title, blocks: batteryBlocks(result) }));
      if (unfit) throw new Refusal(unfit);
      const meaning = result.demo
        ? 'A stand-in answers them from a table, so this shows nothing about a real judge.'
        : 'That rules out shallow grading; it does not measure accuracy on real findings.';
      say(`${result.model} passed all ${result.cases.length} cases. ${meaning}`);
    });
}
