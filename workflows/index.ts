export { artexBenchmark } from './artex-benchmark.ts';
export { nativeBenchmark } from './native-benchmark.ts';
