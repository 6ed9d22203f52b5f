import { isPlainObject } from '../../src/core/mapping.js';
import { unknownWord } from '../../src/core/words.js';
import type { Setup } from '../drivers/setup/setup.js';
import { stackOf } from '../drivers/setup/setup.js';
import { awaitHint, problemWithSetup } from '../drivers/setup/validate.js';
import type { Stack } from '../drivers/stack/stack.js';
import { playing } from '../drivers/worlds.js';
import { SetupError } from '../judge/own-hooks.js';
import { NO_MUTANT } from '../report/commands.js';
import type { StackName } from '../world/settings.js';
import { STACK_NAMES } from '../world/settings.js';
import { MUTANT_NAMES } from './names.js';

/** Which core is under test, and what watches it. */
export interface CoreOptions {
  readonly setup?: Setup | undefined;
  /** In place of a scenario's own. `none` is the real core. */
  readonly mutant?: string | undefined;
}

/** With a stack, named here or exported by the setup, the work is async. */
export type StackOptions = CoreOptions &
  ({ readonly stack: StackName } | { readonly setup: { readonly stack: Stack } });
export type AnyOptions = CoreOptions & { readonly stack?: StackName | undefined };

const CORE_KEYS = ['setup', 'mutant', 'stack'] satisfies (keyof AnyOptions)[];

/** Does the work at once, or, on a stack, gives a promise of it. */
export function whereAsked<Result>(
  options: AnyOptions,
  work: (stack: StackName | undefined) => Result,
): Result | Promise<Result> {
  checkOptions(options);
  const stack = stackOf(options);
  return stack ? playing(stack, () => work(stack)) : work(undefined);
}

export function checkOptions(options: AnyOptions, otherKeys: readonly string[] = []): void {
  checkNames(options, [...CORE_KEYS, ...otherKeys]);
  if (options.setup !== undefined) checkSetup(options.setup);
}

/** A misspelt option or mutant would otherwise be a test that cannot fail. */
export function checkNames(options: Pick<AnyOptions, 'mutant' | 'stack'>, keys: readonly string[]): void {
  if (!isPlainObject(options as unknown))
    throw new SetupError(`the options must be an object with any of ${keys.join(', ')}${awaitHint(options)}`);
  const unknown = Object.keys(options).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw new SetupError(unknownWord('option', unknown, keys));
  const { mutant, stack } = options;
  if (stack !== undefined && !STACK_NAMES.includes(stack))
    throw new SetupError(unknownWord('stack', String(stack), STACK_NAMES));
  if (mutant !== undefined && mutant !== NO_MUTANT && !MUTANT_NAMES.includes(mutant))
    throw new SetupError(unknownWord('mutant', String(mutant), MUTANT_NAMES));
}

export function checkSetup(setup: unknown): void {
  const problem = isPlainObject(setup) && Object.keys(setup).length === 0 ? undefined : problemWithSetup(setup);
  if (problem) throw new SetupError(`the setup ${problem}`);
}
