import { SECOND } from '../../../src/core/time.js';
import { type Setup, sharedHarness } from '../../drivers/setup/setup.js';
import { runSeed } from '../fuzz/seed.js';
import { catchingHangs, violationOf } from './hangs.js';
import { SeedRunner } from './seed-runner.js';
import { CampaignError, seedsOf } from './seeds.js';
import type { Finding } from './tally.js';

export interface KillOptions {
  readonly seed: number;
  /** Of each trial, after which the mutant has survived. */
  readonly runs: number;
  readonly trials: number;
  readonly workers: number;
  readonly setup?: Setup | undefined;
  readonly setupUrl?: URL | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly harmsAlone?: boolean | undefined;
}

export interface Score {
  readonly name: string;
  /** In every trial. */
  readonly killed: boolean;
  /** This, `seed` and `runs` are the median trial's, or those of a trial that the mutant survived. */
  readonly invariant: string | null;
  readonly seed: number | null;
  readonly runs: number;
  /** Of all trials. */
  readonly seconds: number;
  /** The runs of each trial. */
  readonly trials: readonly number[];
}

/** Fuzzes a mutant until it dies, once in each of some ranges of seeds that do not overlap. */
export async function fuzzUntilKilled(mutant: string, options: KillOptions): Promise<Score> {
  const started = performance.now();
  const tallies = [];
  for (let index = 1; index <= options.trials; index++) {
    const seeds = seedsOf(options.seed, options.runs * options.trials, { index, of: options.trials });
    const assignment = { seed: seeds.first, mutant, probes: false, harmsAlone: options.harmsAlone };
    const tally = await new SeedRunner({ ...options, seeds, assignment, workersAfter: SECOND }).run();
    for (const finding of tally.failures) refuseIfRealCoreFails(finding, options.setup);
    tallies.push(tally);
  }
  const survived = tallies.find(({ failures }) => failures.length === 0);
  const reported = survived ?? tallies.toSorted((a, b) => a.runs - b.runs)[Math.floor(tallies.length / 2)];
  const { invariant = null, seed = null } = reported?.failures[0] ?? {};
  return {
    ...{ name: mutant, killed: !survived, invariant, seed, runs: reported?.runs ?? 0 },
    ...{ seconds: (performance.now() - started) / 1000, trials: tallies.map(({ runs }) => runs) },
  };
}

/** A failure that the mutant did not cause is no kill. */
function refuseIfRealCoreFails({ seed, origin }: Finding, setup: Setup | undefined): void {
  const harness = sharedHarness(setup);
  let broken: string | undefined;
  try {
    broken = catchingHangs(harness, () => runSeed(seed, harness, { origin })).violation?.invariant;
  } catch (error) {
    broken = violationOf(error).invariant;
  }
  if (broken) throw new CampaignError(`seed ${seed} breaks ${broken} with no mutant, so no kill can be counted`);
}
