import { randomInt } from 'node:crypto';
import { DispatchError } from '../../../src/core/errors.js';
import { unknownWord } from '../../../src/core/words.js';
import { BREACHES, type Breach } from '../../world/settings.js';
import { roundOf } from '../fuzz/rounds.js';
import type { Batch } from './batch.js';

/** An option of a campaign, or a shard's result, that cannot be used. */
export class CampaignError extends DispatchError {}

/** `index` counts from 1. */
export interface Shard {
  readonly index: number;
  readonly of: number;
}

export const WHOLE: Shard = { index: 1, of: 1 };
export const MOST_SHARDS = 10_000;
export const MOST_WORKERS = 512;
/** What each shard is given of a campaign that only time ends: weeks of runs. */
const OPEN_ENDED_RUNS = 100_000_000_000;

/** The first of a round, so that no seeds before it need be played. */
export function randomSeed(): number {
  return roundOf(randomInt(1_000_000_000));
}

/** A shard is one stretch of the campaign's seeds, so that merging can stop exactly at the first failure. */
export function seedsOf(seed: number, runs: number | undefined, { index, of }: Shard): Batch {
  const total = runs ?? of * OPEN_ENDED_RUNS;
  if (total - 1 > Number.MAX_SAFE_INTEGER - seed) {
    throw new CampaignError(`the seeds would pass the largest, ${Number.MAX_SAFE_INTEGER}; start from a smaller one`);
  }
  if (total < of) throw new CampaignError(`${total} runs are too few for ${of} shards: one would check nothing`);
  const before = (shards: number) => shards * Math.floor(total / of) + Math.min(shards, total % of);
  return { first: seed + before(index - 1), runs: before(index) - before(index - 1) };
}

export function checkWhole(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new CampaignError(`${name} must be a whole number from ${least} to ${most}, not ${value}`);
}

export function checkBreaking(breaking: Breach | undefined, hasStoryOrStack: boolean): void {
  if (breaking === undefined) return;
  if (!BREACHES.includes(breaking)) throw new CampaignError(unknownWord('breach', String(breaking), BREACHES));
  if (hasStoryOrStack)
    throw new CampaignError('breaking is for random worlds with no stack; a story says so itself, in world.breaking');
}
