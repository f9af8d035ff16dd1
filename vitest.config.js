import { defineConfig } from 'vitest/config';
import { unitFiles } from './test/support/unit-files.js';

function chooseTests(mode) {
  if (mode === 'unit') return { include: unitFiles(), isolate: false };
  return {
    include: [mode === 'record' ? 'test/upgrade/record.js' : 'test/**/*.test.js'],
    globalSetup: 'test/support/global-setup.js',
  };
}

export default defineConfig(({ mode }) => ({
  test: {
    ...chooseTests(mode),
    reporters: ['default', './test/support/skips.js'],
    // Generous, since no test measures speed: these only end one that is stuck.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Most of a test's time is waiting for another process.
    maxWorkers: 2,
    maxConcurrency: 3,
  },
}));
