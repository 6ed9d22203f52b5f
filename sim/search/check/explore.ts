import type { Waivers } from '../../drivers/machines/harness.js';
import { loadSetup } from '../../drivers/setup/load.js';
import { createHarness, waiversOf } from '../../drivers/setup/setup.js';
import { check } from '../../engine/check.js';
import type { CheckOptions, CheckResult } from '../../engine/model.js';
import { NO_MUTANT } from '../../report/commands.js';
import { type Timing, timingsOf } from '../../story/claims.js';
import type { Scenario } from '../../story/scenario.js';
import { simulate } from '../../story/simulate.js';
import { ScopeError, wordsOf } from '../bounds.js';
import { STORY_PLAYS } from '../campaign/batch.js';
import type { KeptFailure } from '../campaign/keep-failure.js';
import type { Start } from '../campaign/start.js';
import { checkedScope } from './checked-scope.js';
import { storyOf } from './counterexample.js';
import { type Coverage, coverageOf, type Made } from './coverage.js';
import { DispatchModel, MADE } from './model.js';
import { REACH, type Scope } from './scope.js';

export type ExploreOptions = Scope &
  Omit<CheckOptions, 'module' | 'options' | 'maxDepth' | 'apart'> &
  Pick<Start, 'fromFile' | 'fromLines' | 'color'>;

export interface Exploration extends Omit<CheckResult, 'highest'>, Made, Waivers {
  readonly coverage: Coverage;
  /** The failing run as a story, unshrunk. No run with fewer disturbances fails. */
  readonly counterexample?: Scenario | undefined;
  /** A run that gets to `reach`, unshrunk. None with fewer disturbances does. The search ends there, and is not complete. */
  readonly witness?: Scenario | undefined;
  /** For each `within`, the longest time and its run, unshrunk. There are none if a failure or a witness ended the search. */
  readonly worstCases: readonly (Timing & { readonly story: Scenario | undefined })[];
  /** How often each probe was reached, if they were counted. */
  readonly probes?: Readonly<Record<string, number>> | undefined;
}

/** The story that a search was to go on from does not go as it is written. */
export class StoryError extends ScopeError {
  constructor(readonly failure: KeptFailure) {
    super(failure.message);
  }
}

/** Checks every run of the real core with at most so many disturbances. */
export async function explore(options: ExploreOptions): Promise<Exploration> {
  const { workers, workersAfter, timeLimit, memoryLimit, stallLimit, signal, onProgress, ...rest } = options;
  const { fromFile, fromLines, color, ...given } = rest;
  const scope = checkedScope(given);
  const { from, mutant, setupModule } = scope;
  const setup = setupModule === undefined ? undefined : await loadSetup(setupModule);
  if (from) {
    const { failureAsWritten } = await import('../campaign/start.js');
    const module = setupModule && new URL(setupModule);
    const failure = failureAsWritten({
      from,
      fromFile,
      fromLines,
      color,
      setup,
      setupModule: module,
      mutant: mutant ?? NO_MUTANT,
    });
    // The search itself finds a violation, and tells it as a counterexample, unless `reach` ends it first.
    if (failure && (failure.invariant === STORY_PLAYS || scope.reach)) throw new StoryError(failure);
  }
  const model = new DispatchModel(scope, setup);
  const { highest, ...result } = await check({
    ...{ workers, workersAfter, timeLimit, memoryLimit, stallLimit, signal, onProgress },
    module: new URL('./model.js', import.meta.url),
    options: scope,
    maxDepth: scope.disturbances,
    apart: true,
  });
  const found = result.failure && storyOf(model, result.failure, from);
  const isReached = result.failure?.kind === 'always' && result.failure.property === REACH;
  const counterexample = isReached ? undefined : found;
  const worstCases = timingsOf(found ? [] : model.claims, (name) => highest[name]?.value).map((timing) => {
    const path = highest[timing.claim];
    return { ...timing, story: path && storyOf(model, path, from) };
  });
  // A hook's wrong kind of answer reaches here as the model's exception. Playing the story throws it as it was.
  if (counterexample && result.failure?.kind === 'exception')
    simulate(counterexample, { harness: createHarness({ setup, mutant, probes: scope.probes }) });
  const counters = Object.fromEntries(Object.entries(result.counters).filter(([name]) => !name.startsWith(MADE)));
  const isTelling = result.complete && scope.disturbances > 0;
  const neverMade = (isTelling && wordsOf(scope)?.filter((word) => !result.counters[MADE + word])) || [];
  const made = { neverMade, hasDisturbed: Boolean(result.counters[MADE]) };
  const coverage = coverageOf(scope, setup, model, { ...result, ...made });
  const answers = isReached ? { failure: undefined, witness: found } : { counterexample };
  const probes = scope.probes ? counters : undefined;
  return { ...result, ...made, ...waiversOf(setup), counters, probes, coverage, worstCases, ...answers };
}
