import { once } from 'node:events';
import type { Command } from 'commander';
import { SHARED_QUEUE } from '../../../method/vocabulary.ts';
import { addFlags, originFlags, parseFlags } from '../flags.ts';
import { withProofrun } from '../session.ts';

export function worker(program: Command): void {
  addFlags(program.command('worker'), originFlags.shape)
    .description('serve the shared queue: --detach, schedules and the temporal CLI')
    .action(async (flags: object) => {
      const { hostName, readAccess } = await import('../../../worker/settings.ts');
      const access = readAccess(parseFlags(originFlags, flags));
      await withProofrun(async ({ services }) => {
        const { host } = await import('../../../worker/host.ts');
        const logger = (await import('../../../worker/logger.ts')).jsonLogger('INFO');
        const signalled = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
        const running = await host({ ...services, access, queue: SHARED_QUEUE, logger });
        logger.info('Worker ready', { queues: [SHARED_QUEUE, hostName()] });
        await Promise.race([signalled, running.running]);
        await running.stop();
      });
    });
}
