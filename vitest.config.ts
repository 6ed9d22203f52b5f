import { defineConfig } from 'vitest/config';

/** These take minutes between them, so they have a command of their own. */
export const SEARCHES = [
  'test/sim/search/**/*.test.ts',
  'test/sim/drivers/mutants.test.ts',
  'test/sim/drivers/stack/manual.test.ts',
];

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/slurm/**', 'test/browser/**', 'test/install/**', 'test/coverage/**', ...SEARCHES],
    testTimeout: 180_000,
    maxWorkers: '100%',
    // Tests that need worker threads import the build, which Node loads as users' programs do.
    server: { deps: { external: [/\/dist\//] } },
    coverage: {
      include: [
        'src/core/{record,next,status,supervise,operate}/**',
        'src/runtime/{observer,operator,service,supervisor}.ts',
      ],
      reporter: ['text'],
      thresholds: { branches: 95 },
    },
  },
});
