export { artexBenchmark } from './artex-benchmark.ts';
export { nativeBenchmark } from './native-benchmark.ts';
export { regrade } from './regrade.ts';
export { sweep } from './sweep.ts';
export { reap } from './reap.ts';
