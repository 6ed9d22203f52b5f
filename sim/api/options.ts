import { isMapping } from '../../src/input/tree.js';
import { unknownWord } from '../../src/input/words.js';
import { STEP_KINDS } from '../../src/next/steps.js';
import { FACT_KINDS } from '../../src/record/facts.js';
import { NO_MUTANT } from '../campaign/commands.js';
import { problemWith } from '../campaign/load-setup.js';
import { CALL_NAMES } from '../scenario/scenario.js';
import { type Setup, SetupError } from '../setup.js';
import { MUTANT_NAMES } from './names.js';

/** Which core is under test, and what watches it. */
export interface CoreOptions {
  readonly setup?: Setup | undefined;
  /** In place of a scenario's own. `none` is the real core. */
  readonly mutant?: string | undefined;
}

/** The hooks that hold one function for each kind. */
const KINDS_AT: Readonly<Record<string, readonly string[] | undefined>> = {
  ...{ commit: FACT_KINDS, record: FACT_KINDS, step: STEP_KINDS },
  ...{ call: CALL_NAMES, faulted: CALL_NAMES, lands: CALL_NAMES },
};

const CORE_KEYS = ['setup', 'mutant'] satisfies (keyof CoreOptions)[];

/** A misspelt option or hook would otherwise be a test that cannot fail. */
export function checkOptions(options: CoreOptions, otherKeys: readonly string[] = []): void {
  const keys = [...CORE_KEYS, ...otherKeys];
  if (!isMapping(options as unknown))
    throw new SetupError(`the options must be an object with any of ${keys.join(', ')}`);
  const stranger = Object.keys(options).find((key) => !keys.includes(key));
  if (stranger !== undefined) throw new SetupError(unknownWord('option', stranger, keys));
  const { setup, mutant } = options;
  if (mutant !== undefined && mutant !== NO_MUTANT && !MUTANT_NAMES.includes(mutant))
    throw new SetupError(unknownWord('mutant', String(mutant), MUTANT_NAMES));
  if (setup !== undefined) checkSetup(setup);
}

export function checkSetup(setup: unknown): void {
  if (!isMapping(setup)) throw new SetupError('the setup must be an object with any of invariants, probes, next');
  const problem = Object.keys(setup).length > 0 && problemWith(setup, {});
  if (problem) throw new SetupError(`the setup ${problem}`);
  const { invariants, probes } = setup as Setup;
  for (const watchers of [invariants, probes])
    for (const [name, hooks] of Object.entries(watchers ?? {})) checkHooks(name, hooks);
}

function checkHooks(name: string, hooks: object): void {
  for (const [moment, hook] of Object.entries(hooks)) {
    const kinds = KINDS_AT[moment];
    if (hook === undefined || (!kinds && typeof hook === 'function')) continue;
    const where = `in the setup, ${name}.${moment}`;
    if (!kinds) throw new SetupError(`${where} must be a function`);
    if (!isMapping(hook)) throw new SetupError(`${where} must be an object with a function for each kind`);
    const stranger = Object.keys(hook).find((kind) => kind !== 'any' && !kinds.includes(kind));
    if (stranger !== undefined) throw new SetupError(`${where} has an ${unknownWord('kind', stranger, kinds)}`);
  }
}
