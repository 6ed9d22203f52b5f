/** Rounds begin at the multiples of this. Longer ones find no more, and make a seed slower to replay. */
export const SEEDS_IN_A_ROUND = 2048;
/** The first seeds of a round all begin at time zero, and so do a few of the rest. */
const FIRST_UNSTEERED = 128;

export function roundOf(seed: number): number {
  return seed - (seed % SEEDS_IN_A_ROUND);
}

export function mayBranch(seed: number): boolean {
  return seed % SEEDS_IN_A_ROUND >= FIRST_UNSTEERED;
}

/** How many seeds its round has from this one on. */
export function restOfRound(seed: number): number {
  return SEEDS_IN_A_ROUND - (seed % SEEDS_IN_A_ROUND);
}
