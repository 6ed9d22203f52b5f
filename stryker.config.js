export default {
  mutate: [
    'src/core/record/{fold*,draft,facts}.ts',
    'src/core/lease.ts',
    'src/core/status/{project,reason}.ts',
    'src/core/next/**/*.ts',
    'src/core/supervise/{pass,agenda}.ts',
    'src/core/operate/{operation,decide,receipt}.ts',
  ],
  ignorePatterns: ['/*', '!/src', '!/sim', '!/scenarios', '!/test', '!/package.json', '!/tsconfig.json'],
  buildCommand: 'node test/mutation/prepare.js',
  disableTypeChecks: false,
  plugins: ['./test/mutation/runner.js', './test/mutation/scores.js'],
  testRunner: 'harness',
  coverageAnalysis: 'perTest',
  // The runner finds an endless run by counting events. This limit is only for a loop within one event.
  timeoutMS: 120_000,
  reporters: ['progress-append-only', 'scores', 'html', 'json'],
};
