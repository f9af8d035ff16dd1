export { artexBenchmark } from './artex-benchmark.ts';
