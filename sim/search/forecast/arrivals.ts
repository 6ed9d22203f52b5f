import seedrandom from 'seedrandom';
import type { Duration } from '../../../src/core/time.js';

/**
 * A Poisson process. Each has a stream of its own, so that under one seed two plans meet the same troubles at the same
 * running times, whatever else differs between them.
 */
export class Arrivals {
  private readonly source: seedrandom.PRNG;

  constructor(
    seed: number,
    name: string,
    private readonly mean: number,
  ) {
    this.source = seedrandom.tychei(`${name} ${seed}`);
  }

  /** The time until the next, in whole milliseconds. */
  gap(): Duration {
    return Math.max(1, Math.round(-Math.log(1 - this.source.double()) * this.mean));
  }
}
