import type { Command } from 'commander';
import { JSON_FLAG, type JsonFlag, say } from '../output.ts';
import { withProofrun } from '../session.ts';

export function demo(program: Command): void {
  program
    .command('demo')
    .description('run the real workflow against a practice app and stand-ins; needs no key and no engine')
    .option(...JSON_FLAG)
    .action(async (flags: JsonFlag) => {
      const { startDemo } = await import('../../../demo/index.ts');
      const { watch, conclude } = await import('../watch.ts');
      const { packagePath } = await import('../../../store/package.ts');
      say('Demo: ARTEX and the judge are scripted stand-ins. Temporal, Postgres and the workflow are real.');
      const { input, environment, close } = await startDemo();
      Object.assign(process.env, environment);
      await withProofrun(async (proofrun) => {
        const id = await proofrun.start('artex', { ...input, corpus: packagePath('ground_truth', 'practice.json') });
        await conclude(proofrun, await watch(proofrun, id), flags);
        const { uiUrl } = proofrun.services.temporal;
        if (uiUrl) say(`Temporal UI: ${uiUrl}/namespaces/default/workflows/${id} (\`proofrun down\` stops it)`);
      }).finally(close);
    });
}
