import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { SHARED_QUEUE } from '../../../method/vocabulary.ts';
import { addFlags, originFlags, parseFlags } from '../flags.ts';
import { withProofrun } from '../session.ts';

function socketAddress(text: string): string {
  if (!/^([\d.]+|\[[\da-f:]+\]):\d{1,5}$/i.test(text)) throw new InvalidArgumentError('Write it like 127.0.0.1:9464.');
  return text;
}

export function worker(program: Command): void {
  addFlags(program.command('worker'), originFlags.shape)
    .description('serve the shared queue: --detach, schedules and the temporal CLI')
    .option('--metrics <address>', 'serve Prometheus metrics at this IP:PORT, such as 127.0.0.1:9464', socketAddress)
    .action(async (flags: { metrics?: string }) => {
      const { hostName, readAccess } = await import('../../../worker/settings.ts');
      const access = readAccess(parseFlags(originFlags, flags));
      await withProofrun(async ({ services }) => {
        const { host } = await import('../../../worker/host.ts');
        const logger = (await import('../../../worker/logger.ts')).jsonLogger('INFO');
        const signalled = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
        const running = await host({ ...services, access, queue: SHARED_QUEUE, logger, metrics: flags.metrics });
        logger.info('Worker ready', { queues: [SHARED_QUEUE, hostName()] });
        await Promise.race([signalled, running.running]);
        logger.info('Draining');
        await running.stop();
      });
    });
}
