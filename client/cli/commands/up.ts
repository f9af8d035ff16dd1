import type { Command } from 'commander';
import { JSON_FLAG, type JsonFlag, show } from '../output.ts';
import { withProofrun } from '../session.ts';

export function up(program: Command): void {
  program
    .command('up')
    .description('start the local Temporal and Postgres, unless others are configured')
    .option(...JSON_FLAG)
    .action((flags: JsonFlag) =>
      withProofrun(({ services: { temporal } }) => {
        const where = { temporalAddress: temporal.connectionOptions.address ?? '', uiUrl: temporal.uiUrl ?? null };
        const ui = where.uiUrl ? [['Temporal UI', where.uiUrl]] : [];
        return show(flags, where, () => [['Temporal', where.temporalAddress], ...ui, ['Postgres', 'ready']]);
      }),
    );
}
