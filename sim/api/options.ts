import { isMapping } from '../../src/input/mapping.js';
import { unknownWord } from '../../src/input/words.js';
import { NO_MUTANT } from '../campaign/commands.js';
import { type Setup, SetupError } from '../setup.js';
import { problemWithSetup } from '../setup-check.js';
import { MUTANT_NAMES } from './names.js';

/** Which core is under test, and what watches it. */
export interface CoreOptions {
  readonly setup?: Setup | undefined;
  /** In place of a scenario's own. `none` is the real core. */
  readonly mutant?: string | undefined;
}

const CORE_KEYS = ['setup', 'mutant'] satisfies (keyof CoreOptions)[];

export function checkOptions(options: CoreOptions, otherKeys: readonly string[] = []): void {
  checkNames(options, [...CORE_KEYS, ...otherKeys]);
  if (options.setup !== undefined) checkSetup(options.setup);
}

/** A misspelt option or mutant would otherwise be a test that cannot fail. */
export function checkNames(options: Pick<CoreOptions, 'mutant'>, keys: readonly string[]): void {
  if (!isMapping(options as unknown))
    throw new SetupError(`the options must be an object with any of ${keys.join(', ')}`);
  const stranger = Object.keys(options).find((key) => !keys.includes(key));
  if (stranger !== undefined) throw new SetupError(unknownWord('option', stranger, keys));
  const { mutant } = options;
  if (mutant !== undefined && mutant !== NO_MUTANT && !MUTANT_NAMES.includes(mutant))
    throw new SetupError(unknownWord('mutant', String(mutant), MUTANT_NAMES));
}

export function checkSetup(setup: unknown): void {
  const problem = isMapping(setup) && Object.keys(setup).length === 0 ? undefined : problemWithSetup(setup);
  if (problem) throw new SetupError(`the setup ${problem}`);
}
