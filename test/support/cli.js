import { resolve } from 'node:path';
// From dist/, since the campaign loads this under plain Node.
import { packagePath } from '../../dist/store/package.js';

/** The built checkout whose CLI is run. `npm run record` can be pointed at another. */
export const BUILD = resolve(process.env.PROOFRUN_BUILD ?? packagePath());

/** Node's arguments for the built CLI. Its optimising compiler would take a fifth of so short a process's CPU time. */
export const CLI = ['--no-opt', resolve(BUILD, 'dist/bin/proofrun.js')];
