import type { Command } from 'commander';
import { addFlags, originFlags, parseFlags } from '../flags.ts';
import { JSON_FLAG, type JsonFlag, show } from '../output.ts';

export function doctor(program: Command): void {
  addFlags(program.command('doctor'), originFlags.shape)
    .description('try the services, the engine, ARTEX and the judge; exits 1 if one fails')
    .option(...JSON_FLAG)
    .action(async (flags: JsonFlag) => {
      const { diagnose } = await import('../../checks.ts');
      const results = await diagnose(parseFlags(originFlags, flags));
      await show(flags, results, () => results.map(({ name, ok, detail }) => [ok ? '✓' : '✗', name, detail]));
      if (results.some(({ ok }) => !ok)) process.exitCode = 1;
    });
}
