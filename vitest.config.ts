import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/slurm/**', 'test/browser/**', 'test/install/**'],
    testTimeout: 60_000,
    maxWorkers: '100%',
    // Tests that need worker threads import the build, which Node loads as users' programs do.
    server: { deps: { external: [/\/dist\//] } },
    coverage: {
      include: ['src/{record,next,status,supervise,operate}/**'],
      reporter: ['text'],
      thresholds: { branches: 95 },
    },
  },
});
