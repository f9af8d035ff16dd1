// Run by `npm run build`. Node loads modules one by one, which takes longer than all that `--dry-run` does.
import { chmod } from 'node:fs/promises';
import { build } from 'rolldown';

await build({
  input: { proofrun: 'client/cli/main.ts' },
  platform: 'node',
  // These have native parts, and read files beside their code.
  external: [/^@temporalio\//, 'dockerode'],
  output: { dir: 'dist/bin', cleanDir: true },
});
// npm sets this when it links the command, which would not outlast a rebuild.
await chmod('dist/bin/proofrun.js', 0o755);
