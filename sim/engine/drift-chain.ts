import type { Visited } from './visited.js';

/** The fingerprints along one run of drifts. It notices a repeat by Brent's method, at one comparison a step. */
export class DriftChain {
  private readonly highs: number[] = [];
  private readonly lows: number[] = [];
  private length = 0;
  private landmark = 0;

  /** Drifts made since the first state. */
  get drifts(): number {
    return Math.max(0, this.length - 1);
  }

  clear(): void {
    this.length = 0;
    this.landmark = 0;
  }

  /** Adds a state, and says whether the chain is now known to be in a cycle. */
  extend(high: number, low: number): boolean {
    const index = this.length++;
    this.highs[index] = high;
    this.lows[index] = low;
    if (index > 0 && this.same(index, this.landmark)) return true;
    if (index > 2 * this.landmark) this.landmark = index;
    return false;
  }

  /** Cuts the chain at its first repeat, and gives the length of the cycle. */
  closeCycle(): number {
    const period = this.drifts - this.landmark;
    let start = 0;
    while (!this.same(start, start + period)) start++;
    this.length = start + period + 1;
    return period;
  }

  markRests(visited: Visited): void {
    for (let index = 0; index < this.length; index++) visited.markRests(this.highs[index] ?? 0, this.lows[index] ?? 0);
  }

  private same(one: number, other: number): boolean {
    return this.highs[one] === this.highs[other] && this.lows[one] === this.lows[other];
  }
}
