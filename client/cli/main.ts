#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { causeOf } from '../../method/errors.ts';
import { VERSION } from '../../store/package.ts';
import { UsageError } from './flags.ts';
import { say } from './output.ts';

const program = new Command('proofrun')
  .description('Benchmarks AI agents against ground truth, durably.')
  .version(VERSION)
  .exitOverride()
  .hook('preAction', async () => (await import('../../worker/dot-env.ts')).loadDotEnv());

/** Each is a file of commands/ that exports a function of the same name. */
const GROUPS = {
  'Run:': ['run', 'native', 'sweep', 'schedule'],
  'Live and past runs:': ['resume', 'status', 'list', 'cancel'],
  'Results:': ['report', 'compare', 'regrade', 'triage'],
  'Checks before spending:': ['corpus', 'judge', 'doctor'],
  'Services:': ['up', 'down', 'worker', 'reap', 'demo'],
};

// Only help and mistakes need every command; loading just the named one keeps a start quick.
const named = Object.values(GROUPS)
  .flat()
  .find((name) => name === process.argv[2]);
for (const [title, names] of Object.entries(GROUPS)) {
  program.commandsGroup(title);
  for (const name of names.filter((each) => each === (named ?? each))) {
    const file = (await import(`./commands/${name}.js`)) as Record<string, (program: Command) => void>;
    file[name]?.(program);
  }
}

// A reader that has had enough, as in `proofrun report ID | head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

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
