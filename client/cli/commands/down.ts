import type { Command } from 'commander';
import { say } from '../output.ts';

export function down(program: Command): void {
  program
    .command('down')
    .description('stop the local Temporal, Postgres and gateway; their data stays')
    .action(async () => (await import('../../../infra/stack.ts')).stopStack(process.env, say));
}
