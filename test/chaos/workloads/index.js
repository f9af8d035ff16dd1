// What a user may be running when the faults fall. A workload has:
//
//   kind, input(world, settings)  the run; `exitCode` if a measured one does not give 0; `scheduled`
//   steps                         for each step in order, the calls by which it shows outside
//   prepare(stage)                starts its stand-ins, and writes its files
//   read(world, id, records)      the run and its trials, as checks.js wants them
//   leftovers(world, records)     what it alone can leave behind
import { GATEWAY } from './gateway.js';
import { NATIVE } from './native.js';
import { SECURITY } from './security.js';

export const WORKLOADS = { ...SECURITY, ...NATIVE, ...GATEWAY };
