import { defineConfig } from 'vitest/config';

// The branches of the runtime and the adapters that `fuzz --stack slurm` reaches, with no other test.
export default defineConfig({
  test: {
    include: ['test/coverage/*.test.ts'],
    testTimeout: 3_600_000,
    coverage: {
      enabled: true,
      include: ['src/runtime/**', 'src/adapters/**'],
      // The conformance suites are tests.
      exclude: ['src/adapters/conformance/**'],
      reporter: ['text', 'json'],
      thresholds: { branches: 90 },
    },
  },
});
