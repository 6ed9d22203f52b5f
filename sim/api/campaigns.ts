import { mutantOf } from '../campaign/commands.js';
import type { FuzzOptions, FuzzResult } from '../campaign/fuzz.js';
import { urlOf } from '../campaign/load-setup.js';
import { checkWhole } from '../campaign/seeds.js';
import { withMutant } from '../campaign/stories.js';
import type { Exploration, ExploreOptions } from '../explore/explore.js';
import { scenarioOfSeed as retell } from '../fuzz/seed.js';
import type { Scenario } from '../scenario/scenario.js';
import { sharedHarness } from '../setup.js';
import { checked, vouched } from './checked.js';
import { type CoreOptions, checkNames, checkOptions, checkSetup } from './options.js';
import { guarded } from './simulate.js';

const SHARED_KEYS = ['from', 'mutant', 'workers', 'signal', 'onProgress'] as const;
const FUZZ_KEYS: readonly (keyof FuzzOptions)[] = [
  ...SHARED_KEYS,
  ...(['seed', 'runs', 'time', 'shard', 'setup', 'keepGoing', 'outcomes', 'out', 'fromFile', 'color'] as const),
];
const EXPLORE_KEYS: readonly (keyof ExploreOptions)[] = [
  ...SHARED_KEYS,
  ...(['disturbances', 'supervisors', 'only', 'without', 'configurations', 'setupModule', 'probes'] as const),
  ...(['timeLimit', 'memoryLimit', 'stallLimit', 'workersAfter'] as const),
];

// The campaigns load when they are called, so that a property test does not pay for workers and the checker.

/** What `dispatch-sim fuzz` does. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzResult> {
  checkNames(options, FUZZ_KEYS);
  const { setup } = options;
  if (typeof setup === 'object' && !(setup instanceof URL)) checkSetup(setup);
  return (await import('../campaign/fuzz.js')).fuzz(withCheckedStart(options));
}

/** What `dispatch-sim check` does. */
export async function explore(options: ExploreOptions): Promise<Exploration> {
  checkNames(options, EXPLORE_KEYS);
  const { from, mutant, setupModule } = withCheckedStart(options);
  const start = { from: from && withMutant(from, mutant), mutant: mutantOf(mutant, from) };
  return (await import('../explore/explore.js')).explore({
    ...options,
    ...start,
    setupModule: setupModule && urlOf(setupModule).href,
  });
}

/** A campaign takes no notice of `violates`, which may name an invariant of a module that is not loaded yet. */
function withCheckedStart<Options extends { readonly from?: Scenario | undefined }>(options: Options): Options {
  if (options.from)
    checked(options.from.violates === undefined ? options.from : { ...options.from, violates: undefined });
  return options;
}

/** The story of one fuzz run, unshrunk. */
export function scenarioOfSeed(seed: number, options: CoreOptions = {}): Scenario {
  checkOptions(options);
  checkWhole('seed', seed, 0);
  const { setup, mutant } = options;
  const harness = sharedHarness(setup, mutantOf(mutant));
  return vouched(
    withMutant(
      guarded(setup, harness, () => retell(seed, harness)),
      mutant,
    ),
  );
}
