import { defineConfig } from 'vitest/config';

export default defineConfig({
  // One worker, so that the files share one browser.
  test: {
    include: ['test/browser/*.test.ts'],
    maxWorkers: 1,
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
