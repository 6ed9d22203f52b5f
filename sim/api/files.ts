import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { printable } from '../../src/text/printable.js';
import type { Eventually } from '../drivers/driver.js';
import { stackOf, vocabularyOf, waiversOf, waiverWords } from '../drivers/setup/setup.js';
import { playing } from '../drivers/worlds.js';
import { isAnyOnStack, judgeStories } from '../search/campaign/stories.js';
import { findScenarioFiles, parseScenario as parse, readScenarioFile } from '../story/format/read.js';
import type { Scenario } from '../story/scenario.js';
import { ScenarioFailure } from './assert.js';
import type { AnyOptions } from './options.js';
import { checkOptions } from './options.js';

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
  test: (name: string, body: () => Eventually<void>) => unknown,
  folder: string | URL,
  options: AnyOptions = {},
): void {
  if (typeof test !== 'function')
    throw new TypeError("give the runner's test first, as in testScenarios(test, 'scenarios')");
  checkOptions(options);
  const root = pathOf(folder);
  for (const line of waiverWords(waiversOf(options.setup))) console.warn(line);
  const vocabulary = vocabularyOf(options.setup);
  const how = { ...options, stack: stackOf(options), color: false };
  for (const file of findScenarioFiles([root])) {
    test(relative(root, file) || file, () => {
      const stories = [readScenarioFile(file, vocabulary)];
      const judge = () => {
        const [result] = judgeStories(stories, how);
        if (result && !result.ok) throw new ScenarioFailure(() => result.report);
        for (const { message, line } of result?.notes ?? []) console.warn(printable(`${file}:${line}: ${message}`));
      };
      return isAnyOnStack(stories, how) ? playing(true, judge) : judge();
    });
  }
}
