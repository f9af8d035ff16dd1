// From dist/, since the campaign loads this under plain Node.
import { packagePath } from '../../dist/store/package.js';

/** Node's arguments for the built CLI. Its optimising compiler would take a fifth of so short a process's CPU time. */
export const CLI = ['--no-opt', packagePath('dist/bin/proofrun.js')];
