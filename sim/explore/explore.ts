import { speller, unknownWord } from '../../src/input/words.js';
import { check } from '../check/check.js';
import { type CheckOptions, type CheckResult, DRIFT, type Failure } from '../check/model.js';
import { storyOfTrace } from '../scenario/retell.js';
import type { Scenario } from '../scenario/scenario.js';
import { MOST_SUPERVISORS } from '../world/settings.js';
import { type Coverage, coverageOf } from './coverage.js';
import { createModel, type DispatchModel } from './model.js';
import { SCOPE_WORDS, type Scope, ScopeError } from './scope.js';

export type ExploreOptions = Scope & Omit<CheckOptions, 'module' | 'options' | 'maxDepth'>;

export interface Exploration extends CheckResult {
  readonly coverage: Coverage;
  /** The failing run as a story, unshrunk. No run with fewer disturbances fails. */
  readonly counterexample?: Scenario | undefined;
}

/** Checks every run of the real core with at most so many disturbances. */
export async function explore(options: ExploreOptions): Promise<Exploration> {
  const { workers, workersAfter, timeLimit, memoryLimit, stallLimit, signal, onProgress, ...given } = options;
  const scope = checkedScope(given);
  const model = await createModel(scope);
  const result = await check({
    ...{ workers, workersAfter, timeLimit, memoryLimit, stallLimit, signal, onProgress },
    module: new URL('./model.js', import.meta.url),
    options: scope,
    maxDepth: scope.disturbances,
  });
  return {
    ...result,
    coverage: coverageOf(scope, model),
    counterexample: result.failure && storyOf(model, result.failure),
  };
}

export function storyOf(model: DispatchModel, { initial, moves }: Failure): Scenario {
  let state = model.begin(initial, true);
  // What follows the last disturbance takes no step to tell, and may never end.
  for (const move of moves.slice(0, moves.findLastIndex((each) => each !== DRIFT) + 1)) {
    state = move === DRIFT ? (model.drift(state) ?? state) : model.apply(state, move);
  }
  return { ...model.configurations[initial], steps: storyOfTrace(state.world.trace ?? []) };
}

function checkedScope(scope: Scope): Scope {
  const { disturbances, supervisors = 1 } = scope;
  if (!Number.isInteger(disturbances) || disturbances < 0)
    throw new ScopeError(`disturbances must be a whole number, not ${disturbances}`);
  if (!Number.isInteger(supervisors) || supervisors < 1 || supervisors > MOST_SUPERVISORS) {
    throw new ScopeError(`supervisors must be from 1 to ${MOST_SUPERVISORS}, not ${supervisors}`);
  }
  if (scope.from && scope.configurations)
    throw new ScopeError('a story brings its own job and world, so it takes no configurations');
  return {
    ...scope,
    only: spelled('disturbance', scope.only, SCOPE_WORDS.only),
    without: spelled('reduction', scope.without, SCOPE_WORDS.without),
    configurations: spelled('configuration', scope.configurations, SCOPE_WORDS.configurations),
  };
}

function spelled(noun: string, given: readonly string[] | undefined, words: readonly string[]): string[] | undefined {
  if (given === undefined) return undefined;
  if (!Array.isArray(given)) throw new ScopeError(`give each ${noun} in a list, not as ${JSON.stringify(given)}`);
  if (given.length === 0) return undefined;
  const spell = speller(words);
  return given.map((text) => {
    const word = spell(text);
    if (word === undefined) throw new ScopeError(unknownWord(noun, text, words));
    return word;
  });
}
