import core from '../../../stryker.config.js';

export default {
  ...core,
  // The conformance suites are tests.
  mutate: ['src/runtime/*.ts', 'src/adapters/**/*.ts', '!src/adapters/conformance/**'],
  buildCommand: 'node test/mutation/stack/prepare.js',
  plugins: ['./test/mutation/stack/runner.js'],
  reporters: ['progress-append-only', 'clear-text', 'html', 'json'],
  clearTextReporter: { reportTests: false, reportMutants: false },
  thresholds: { high: 80, low: 70, break: 70 },
};
