import { SECOND } from '../../src/time.js';
import type { Setup } from '../setup.js';
import { seedsOf } from './seeds.js';
import { Sweep } from './sweep.js';

export interface HuntOptions {
  readonly seed: number;
  /** Of each trial, after which the mutant has survived. */
  readonly runs: number;
  readonly trials: number;
  readonly workers: number;
  readonly setup?: Setup | undefined;
  readonly setupUrl?: URL | undefined;
  readonly signal?: AbortSignal | undefined;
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
export async function hunt(mutant: string, options: HuntOptions): Promise<Score> {
  const started = performance.now();
  const tallies = [];
  for (let index = 1; index <= options.trials; index++) {
    const seeds = seedsOf(options.seed, options.runs * options.trials, { index, of: options.trials });
    const assignment = { seed: seeds.first, mutant, probes: false };
    tallies.push(await new Sweep({ ...options, seeds, assignment, workersAfter: SECOND }).run());
  }
  const survived = tallies.find(({ failures }) => failures.length === 0);
  const telling = survived ?? tallies.toSorted((a, b) => a.runs - b.runs)[Math.floor(tallies.length / 2)];
  const { invariant = null, seed = null } = telling?.failures[0] ?? {};
  return {
    ...{ name: mutant, killed: !survived, invariant, seed, runs: telling?.runs ?? 0 },
    ...{ seconds: (performance.now() - started) / 1000, trials: tallies.map(({ runs }) => runs) },
  };
}
