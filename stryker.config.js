export default {
  mutate: [
    'src/record/{fold*,draft}.ts',
    'src/next/**/*.ts',
    'src/supervise/{pass,agenda}.ts',
    'src/operate/{operation,decide,receipt}.ts',
  ],
  ignorePatterns: ['/*', '!/src', '!/sim', '!/scenarios', '!/test', '!/package.json', '!/tsconfig.json'],
  buildCommand: 'node test/mutation/prepare.js',
  disableTypeChecks: false,
  plugins: ['./test/mutation/runner.js'],
  testRunner: 'harness',
  coverageAnalysis: 'perTest',
  // The runner finds an endless run by counting events. This limit is only for a loop within one event.
  timeoutMS: 60_000,
  reporters: ['progress-append-only', 'clear-text', 'html', 'json'],
  clearTextReporter: { reportTests: false, reportMutants: false },
  thresholds: { high: 95, low: 90, break: 90 },
};
