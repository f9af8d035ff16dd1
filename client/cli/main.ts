#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { causeOf } from '../../method/errors.ts';
import { VERSION } from '../../store/package.ts';
import { cancel } from './commands/cancel.ts';
import { compare } from './commands/compare.ts';
import { corpus } from './commands/corpus.ts';
import { demo } from './commands/demo.ts';
import { doctor } from './commands/doctor.ts';
import { down } from './commands/down.ts';
import { judge } from './commands/judge.ts';
import { list } from './commands/list.ts';
import { native } from './commands/native.ts';
import { reap } from './commands/reap.ts';
import { regrade } from './commands/regrade.ts';
import { report } from './commands/report.ts';
import { resume } from './commands/resume.ts';
import { retry } from './commands/retry.ts';
import { run } from './commands/run.ts';
import { schedule } from './commands/schedule.ts';
import { status } from './commands/status.ts';
import { sweep } from './commands/sweep.ts';
import { triage } from './commands/triage.ts';
import { up } from './commands/up.ts';
import { worker } from './commands/worker.ts';
import { UsageError } from './flags.ts';
import { outliveReaders, say } from './output.ts';

const program = new Command('proofrun')
  .description('Benchmarks AI agents against ground truth, durably.')
  .version(VERSION)
  .exitOverride()
  .hook('preAction', async () => (await import('../../worker/dot-env.ts')).loadDotEnv());

const GROUPS = {
  'Run:': [run, native, sweep, schedule],
  'Live and past runs:': [resume, retry, status, list, cancel],
  'Results:': [report, compare, regrade, triage],
  'Checks before spending:': [corpus, judge, doctor],
  'Services:': [up, down, worker, reap, demo],
};

for (const [title, commands] of Object.entries(GROUPS)) {
  program.commandsGroup(title);
  for (const add of commands) add(program);
}

outliveReaders();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && 2;
  } else {
    say(`proofrun: ${causeOf(error)}`);
    if (process.env.PROOFRUN_DEBUG) console.error(error);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
