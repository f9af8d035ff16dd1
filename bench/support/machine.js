import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';

/** The sentence that belongs beside every figure. Call it before the work, which adds to the load. */
export const describeMachine = () =>
  `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()}, ` +
  `Node ${process.versions.node}; load ${loadavg()[0].toFixed(1)} at the start.`;
