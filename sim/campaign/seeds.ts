import { randomInt } from 'node:crypto';
import { DispatchError } from '../../src/errors.js';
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

export function randomSeed(): number {
  return randomInt(1_000_000_000);
}

/** A shard is one stretch of the campaign's seeds, so that merging can stop exactly at the first failure. */
export function seedsOf(seed: number, runs: number | undefined, { index, of }: Shard): Batch {
  const total = runs ?? of * OPEN_ENDED_RUNS;
  if (total - 1 > Number.MAX_SAFE_INTEGER - seed) {
    throw new CampaignError(`the seeds would pass the largest, ${Number.MAX_SAFE_INTEGER}; start from a smaller one`);
  }
  const before = (shards: number) => shards * Math.floor(total / of) + Math.min(shards, total % of);
  return { first: seed + before(index - 1), runs: before(index) - before(index - 1) };
}

export function checkWhole(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new CampaignError(`${name} must be a whole number from ${least} to ${most}, not ${value}`);
}
