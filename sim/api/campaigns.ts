import type { Eventually } from '../drivers/driver.js';
import type { Harness } from '../drivers/machines/harness.js';
import { urlOf } from '../drivers/setup/load.js';
import { needsAllOf, sharedHarness } from '../drivers/setup/setup.js';
import { mutantOf } from '../report/commands.js';
import { BatchPlayer } from '../search/campaign/batch.js';
import type { FuzzOptions, FuzzResult } from '../search/campaign/fuzz.js';
import { checkWhole } from '../search/campaign/seeds.js';
import { withMutant } from '../search/campaign/stories.js';
import type { Exploration, ExploreOptions } from '../search/check/explore.js';
import { scenarioOfSeed as retell } from '../search/fuzz/seed.js';
import type { Expectation, Scenario } from '../story/scenario.js';
import { checked, markedValid, ScenarioError } from './checked.js';
import type { AnyOptions, StackOptions } from './options.js';
import { type CoreOptions, checkNames, checkSetup, whereAsked } from './options.js';
import { guarded } from './simulate.js';

const SHARED_KEYS = ['from', 'only', 'longest', 'mutant', 'workers', 'signal', 'onProgress'] as const;
const FUZZ_KEYS: readonly (keyof FuzzOptions)[] = [
  ...SHARED_KEYS,
  ...([
    'seed',
    'runs',
    'time',
    'shard',
    'setup',
    'stack',
    'breaking',
    'keepGoing',
    'outcomes',
    'out',
    'fromFile',
    'color',
  ] as const),
];
const EXPLORE_KEYS: readonly (keyof ExploreOptions)[] = [
  ...SHARED_KEYS,
  ...(['disturbances', 'supervisors', 'reach', 'with', 'without', 'configurations', 'setupModule', 'probes'] as const),
  ...(['timeLimit', 'memoryLimit', 'stallLimit', 'workersAfter', 'delays', 'shard'] as const),
];

// The campaigns load when they are called, so that a property test does not pay for workers and the checker.

/** What `dispatch-sim fuzz` does. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzResult> {
  checkNames(options, FUZZ_KEYS);
  const { setup } = options;
  if (setup !== undefined && typeof setup !== 'string' && !(setup instanceof URL)) checkSetup(setup);
  return (await import('../search/campaign/fuzz.js')).fuzz(withCheckedStart(options));
}

/** What `dispatch-sim check` does. */
export async function explore(options: ExploreOptions): Promise<Exploration> {
  checkNames(options, EXPLORE_KEYS);
  const { from, mutant, setupModule } = withCheckedStart(options);
  if (options.reach !== undefined) checkReach(options.reach);
  const start = { from: from && withMutant(from, mutant), mutant: mutantOf(mutant, from) };
  return (await import('../search/check/explore.js')).explore({
    ...options,
    ...start,
    setupModule: setupModule && urlOf(setupModule).href,
  });
}

function checkReach(reach: Expectation): void {
  try {
    checked({ steps: [], expect: reach });
  } catch (error) {
    throw error instanceof ScenarioError
      ? new ScenarioError(error.message.replaceAll('scenario.expect', 'reach'))
      : error;
  }
}

/** `violates` and `needs` may name invariants of a module that is not loaded yet. The search checks them once it is. */
function withCheckedStart<Options extends { readonly from?: Scenario | undefined }>(options: Options): Options {
  const { from } = options;
  const namesInvariants = from?.violates !== undefined || from?.needs;
  if (from !== undefined) checked(namesInvariants ? { ...from, violates: undefined, needs: [] } : from);
  return options;
}

/** A seed needs those before it in its round, so a loop over seeds goes on with the same player. */
let lastAsked: { readonly harness: Harness; readonly player: BatchPlayer } | undefined;

/** The story of one fuzz run, unshrunk. */
export function scenarioOfSeed(seed: number, options: StackOptions): Promise<Scenario>;
export function scenarioOfSeed(seed: number, options?: CoreOptions): Scenario;
export function scenarioOfSeed(seed: number, options: AnyOptions = {}): Eventually<Scenario> {
  return whereAsked(options, (stack) => {
    checkWhole('seed', seed, 0);
    const { setup, mutant } = options;
    const harness = sharedHarness(setup, mutantOf(mutant));
    if (lastAsked?.harness !== harness)
      lastAsked = { harness, player: new BatchPlayer({ seed, mutant: mutantOf(mutant), probes: false }, setup) };
    const origin = stack ? undefined : lastAsked.player.originOf(seed);
    const story = guarded(setup, harness, () => retell(seed, harness, { origin, stack }));
    return markedValid({ ...withMutant(story, mutant), ...needsAllOf(setup) });
  });
}
