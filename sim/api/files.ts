import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { judgeStories } from '../campaign/stories.js';
import { findScenarioFiles, parseScenario as parse, readScenarioFile } from '../format/read.js';
import type { Scenario } from '../scenario/scenario.js';
import { vocabularyOf } from '../setup.js';
import { ScenarioFailure } from './assert.js';
import { type CoreOptions, checkOptions } from './options.js';

const pathOf = (path: string | URL) => (typeof path === 'string' ? path : fileURLToPath(path));

/** Throws `InputError`, with the line and column of each problem. */
export function readScenario(path: string | URL): Scenario {
  return readScenarioFile(pathOf(path)).scenario;
}

/** Reads YAML or JSON. Its errors call the text `file`. */
export function parseScenario(text: string, file = 'scenario'): Scenario {
  return parse(text, file).scenario;
}

/**
 * Makes a test of each scenario file under a folder. A file that cannot be read fails its own test.
 * `test` is vitest's, or any runner's: taking it as an argument is what spares this package from importing one.
 */
export function testScenarios(
  test: (name: string, body: () => void) => unknown,
  folder: string | URL,
  options: CoreOptions = {},
): void {
  if (typeof test !== 'function')
    throw new TypeError("give the runner's test first, as in testScenarios(test, 'scenarios')");
  checkOptions(options);
  const root = pathOf(folder);
  const vocabulary = vocabularyOf(options.setup);
  for (const file of findScenarioFiles([root])) {
    test(relative(root, file) || file, () => {
      const [result] = judgeStories([readScenarioFile(file, vocabulary)], { ...options, color: false });
      if (result && !result.ok) throw new ScenarioFailure(() => result.report);
    });
  }
}
