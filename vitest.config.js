import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/global-setup.js',
    reporters: ['default', './test/support/skips.js'],
    // Generous, since no test measures speed: these only end one that is stuck.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Most of a test's time is waiting for another process.
    maxWorkers: 2,
    maxConcurrency: 3,
  },
});
