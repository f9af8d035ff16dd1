// Run by `npm run build`. Node loads modules one by one, which takes longer than all that `--dry-run` does.
import { chmod } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { build } from 'rolldown';

const { dependencies } = createRequire(import.meta.url)('../package.json');

/** What nearly every command loads. The other libraries load on demand, and some have native parts. */
const INLINED = ['@exodus/bytes', 'commander', 'fast-string-width', 'yaml', 'zod'];

await build({
  input: { proofrun: 'client/cli/main.ts' },
  platform: 'node',
  external: Object.keys(dependencies)
    .filter((name) => !INLINED.includes(name))
    .map((name) => new RegExp(`^${name}(/|$)`)),
  output: { dir: 'dist/bin', cleanDir: true },
});
// npm sets this when it links the command, which would not outlast a rebuild.
await chmod('dist/bin/proofrun.js', 0o755);
