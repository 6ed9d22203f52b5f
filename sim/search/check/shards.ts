import { Hasher } from '../../engine/hasher.js';
import type { Shard } from '../campaign/seeds.js';

// Every shard finds all the states of one level, and goes on from its own share of them. Together they miss nothing, though
// a deeper state may be found by several.

/** About how many times larger each level is than the one before. */
const GROWTH = 64;

/** The deepest level that costs no more than a shard's share of the last. Level 0 has too few states to share out. */
export function splitLevelOf(disturbances: number, shards: number): number {
  let level = disturbances - 1;
  for (let served = GROWTH; served < shards && level > 1; served *= GROWTH) level--;
  return level;
}

/** `feed` gives the state's fingerprint, which is all that two shards are sure to agree on. */
export function isInShard({ index, of }: Shard, feed: (hasher: Hasher) => void): boolean {
  const hasher = new Hasher();
  feed(hasher);
  hasher.finish();
  return (hasher.low >>> 0) % of === index - 1;
}
