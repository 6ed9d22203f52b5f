import { defineConfig } from 'vitest/config';

// Run by test/slurm/run.sh, which starts the cluster.
export default defineConfig({
  test: {
    include: ['test/slurm/**/*.test.ts'],
    testTimeout: 240_000,
    hookTimeout: 90_000,
    // These tests mostly wait, so more run at once than there are cores.
    maxWorkers: 4,
    maxConcurrency: 8,
    server: { deps: { external: [/\/dist\//] } },
  },
});
