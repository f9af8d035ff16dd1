import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Command, Option } from 'commander';
import { DEFAULT_OUT_ROOT } from '../../../method/input/common.ts';
import type { Format } from '../../../report/formats.ts';
import { JSON_FLAG, type JsonFlag, print, say } from '../output.ts';
import { withProofrun } from '../session.ts';

const CHOICES: Format[] = ['md', 'json', 'html', 'csv', 'junit'];

export function report(program: Command): void {
  program
    .command('report')
    .description("print a run's report, and write its files again from the store")
    .argument('<id>')
    .addOption(new Option('--format <format>', 'what to print').choices(CHOICES).default('md'))
    .option('--out-root <folder>', "where to write the files (default: the run's own folder, if it is on this machine)")
    .option(...JSON_FLAG)
    .action((id: string, flags: JsonFlag & { format: Format; outRoot?: string }) =>
      withProofrun(async (proofrun) => {
        const { FORMATS } = await import('../../../report/formats.ts');
        const { writeFolder, writeOwnFolder } = await import('../../../activities/files/folders.ts');
        const { store } = proofrun.services;
        const run = await store.runs.get(id);
        const { plan, ending } = run;
        const result = await proofrun.result(id);
        print(await FORMATS[flags.json ? 'json' : flags.format].render(result));
        if (!ending) return;

        const root = path.dirname(path.dirname(plan.folder));
        const chosen = flags.outRoot ?? (existsSync(root) ? root : DEFAULT_OUT_ROOT);
        const folder = path.resolve(chosen, path.relative(root, plan.folder));
        await (folder === plan.folder ? writeOwnFolder(store, run, result) : writeFolder(store, folder, result));
        say(`Files: ${folder}`);
      }),
    );
}
