// Lets `npm run demo` and `npm test` work on a fresh clone. It runs before anything is installed, so it imports
// only Node's own modules.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes this file last, so an interrupted install does not count.
const installed = modified('node_modules/.package-lock.json');
const isCurrent = installed > 0 && installed >= modified('package-lock.json');

// `npm ci` builds too, through the `prepare` script.
const command = isCurrent ? 'npm run build' : 'npm ci --include=dev';
const { status } = spawnSync(command, { cwd: root, shell: true, stdio: 'inherit' });
process.exitCode = status ?? 1;
