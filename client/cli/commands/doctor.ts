import type { Command } from 'commander';
import { addFlags, originFlags, parseFlags } from '../flags.ts';
import { JSON_FLAG, type JsonFlag, print, show } from '../output.ts';

export function doctor(program: Command): void {
  addFlags(program.command('doctor'), originFlags.shape)
    .description('say which benchmarks are ready; exits 1 if none is, or if something that is set up fails')
    .option(...JSON_FLAG)
    .action(async (flags: JsonFlag) => {
      const { diagnose, isHealthy, readinessOf } = await import('../../doctor.ts');
      const systems = await diagnose(parseFlags(originFlags, flags));
      await show(flags, systems, () =>
        systems.map(({ name, ok, ready, detail }) => [ready ? '✓' : ok ? '-' : '✗', name, detail]),
      );
      if (!flags.json) {
        print('');
        await show(flags, null, () =>
          readinessOf(systems).map(({ use, lacks }) => [use, lacks.length ? `needs ${lacks.join(', ')}` : 'ready']),
        );
      }
      if (!isHealthy(systems)) process.exitCode = 1;
    });
}
