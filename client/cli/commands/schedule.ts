import path from 'node:path';
import { type Command, Option } from 'commander';
import { Refusal } from '../../../method/errors.ts';
import { sweepFlags } from '../../../method/sweep/input.ts';
import { addFlags, interval, UsageError } from '../flags.ts';
import { warnIfUnserved } from '../launch.ts';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';
import { withProofrun } from '../session.ts';
import { checkedSweep } from './sweep.ts';

interface CreateFlags {
  scheduleId?: string;
  cron?: string;
  every?: number;
  timeZone: string;
}

async function create(file: string, { scheduleId, cron, every, timeZone, ...flags }: CreateFlags): Promise<void> {
  if (!cron && !every) throw new UsageError('Bad usage: say when, with --cron or --every.');
  const id = scheduleId ?? path.parse(file).name;
  const { settings, warnings } = await checkedSweep(file, flags);
  for (const warning of warnings) say(warning);
  if (settings.sweepId)
    throw new Refusal(`${file}: a scheduled sweep cannot have a sweepId, since each firing is a new sweep.`);
  await withProofrun(async (proofrun) => {
    const { client, store } = proofrun.services;
    const { createSchedule } = await import('../../schedules.ts');
    const { loadSides } = await import('../../../activities/sides.ts');
    if (settings.baseline) await loadSides(() => Promise.resolve(store), settings.baseline);
    const when = every ? { intervals: [{ every }] } : { cronExpressions: [cron ?? ''] };
    await createSchedule(client, id, { ...when, timezone: timeZone }, 'sweep', settings);
    say(`Created the schedule ${id}.`);
    await warnIfUnserved(proofrun);
  });
}

const CHANGES = {
  pause: ['stop starting sweeps', 'Paused'],
  resume: ['start sweeps again', 'Resumed'],
  trigger: ['start a sweep now, unless one is running', 'Triggered'],
  delete: ['delete the schedule; its sweeps stay', 'Deleted'],
} as const;

export function schedule(program: Command): void {
  const command = program.command('schedule').description('run a sweep on a Temporal Schedule');
  const { baseline, margin, outRoot, replicates } = sweepFlags;
  addFlags(command.command('create'), { baseline, margin, outRoot, replicates })
    .description('each firing is a new sweep, and one that would overlap is skipped')
    .argument('<file>', 'a sweep file; it is read once, now')
    .option('--schedule-id <id>', "default: the file's name")
    .addOption(new Option('--cron <expression>', 'such as "0 2 * * *"').conflicts('every'))
    .option('--every <interval>', 'such as 12h', interval)
    .option('--time-zone <name>', 'of the cron expression', 'UTC')
    .action(create);

  command
    .command('list')
    .description('list the schedules')
    .option(...JSON_FLAG)
    .action((flags: JsonFlag) =>
      withProofrun(async ({ services }) => {
        const schedules = await (await import('../../schedules.ts')).listSchedules(services.client);
        await show(flags, schedules, () => [
          ['SCHEDULE', 'NEXT', 'LATEST'],
          ...schedules.map(({ id, paused, next, sweeps }) => [
            id,
            paused ? 'paused' : (next?.toLocaleString('sv') ?? ''),
            sweeps.at(-1) ?? '',
          ]),
        ]);
      }),
    );

  for (const action of Object.keys(CHANGES) as (keyof typeof CHANGES)[]) {
    const [description, done] = CHANGES[action];
    command
      .command(action)
      .description(description)
      .argument('<id>')
      .action((id: string) =>
        withProofrun(async ({ services }) => {
          await (await import('../../schedules.ts')).changeSchedule(services.client, id, action);
          say(`${done} the schedule ${id}.`);
        }),
      );
  }
}
