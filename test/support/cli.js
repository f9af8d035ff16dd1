import { packagePath } from '../../store/package.ts';

/** Node's arguments for the built CLI. Its optimising compiler would take a fifth of so short a process's CPU time. */
export const CLI = ['--no-opt', packagePath('dist/bin/proofrun.js')];
