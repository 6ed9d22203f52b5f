import { z } from 'zod';
import { messageOf } from '../../src/errors.js';
import { refuse } from '../../src/input/error.js';
import { readText } from '../../src/input/text.js';
import { type Campaign, type FuzzResult, STOPS } from './fuzz.js';
import { CampaignError, MOST_SHARDS, WHOLE } from './seeds.js';
import { addTallies, NOTHING_YET, type Tally } from './tally.js';

type Failure = FuzzResult['failures'][number];

export interface MergedResult extends FuzzResult {
  readonly shards: number;
  /** Found by shards beyond the failure at which one machine would have stopped. */
  readonly laterFailures: readonly Failure[];
}

export interface ShardFile {
  readonly file: string;
  readonly result: FuzzResult;
}

const count = z.number().nonnegative();
const [text, textOrNull] = [z.string(), z.string().nullable()];
const counts = z.record(text, count);
const shares = z.record(text, z.object({ runs: count, seed: count }));
const place = z.int().min(1).max(MOST_SHARDS);

const RESULT: z.ZodType<FuzzResult> = z.object({
  ...{ seed: count, runs: count, events: count, simulatedMs: count, repeated: count, seconds: count, workers: count },
  digest: text.regex(/^[0-9a-f]{16}$/),
  probes: counts,
  violations: counts,
  failures: z.array(
    z.object({
      ...{ seed: count, invariant: text, message: text, scenario: textOrNull, steps: count },
      ...{ story: textOrNull, replay: text, report: text },
    }),
  ),
  outcomes: z.object({ states: shares, causes: shares, escalations: shares }).optional(),
  stopped: z.enum(STOPS),
  shard: z.object({ index: place, of: place }).refine(({ index, of }) => index <= of),
  campaign: z.object({
    ...{ version: text, seed: count, runs: count.nullable(), mutant: textOrNull, scenario: textOrNull },
    ...{ setup: textOrNull, keepGoing: z.boolean(), outcomes: z.boolean() },
  }),
});

export function readShard(file: string): ShardFile {
  const written = readText(file);
  const notOurs = (cause: string) => refuse(file, `is not what fuzz --json prints: ${cause}`);
  let value: unknown;
  try {
    value = JSON.parse(written);
  } catch (error) {
    notOurs(written.trim() === '' ? 'it is empty' : messageOf(error));
  }
  const stillborn = z.object({ error: text }).safeParse(value).data;
  if (stillborn) refuse(file, `is of a shard that did not run: ${stillborn.error}`);
  const { data, error } = RESULT.safeParse(value);
  return { file, result: data ?? notOurs(`${error?.issues[0]?.path.join('.')}: ${error?.issues[0]?.message}`) };
}

/** What one machine would have reported. Refuses shards that are missing, repeated or of another campaign. */
export function mergeShards(files: readonly ShardFile[]): MergedResult {
  const shards = inOrder(files);
  const stop = shards.findIndex(({ stopped }) => stopped === 'failure');
  const counted = stop < 0 ? shards : shards.slice(0, stop + 1);
  const stopped = STOPS.findLast((reason) => counted.some((shard) => shard.stopped === reason)) ?? 'runs';
  const { campaign } = shards[0] as FuzzResult;
  return {
    seed: campaign.seed,
    ...counted.reduce<Tally<Failure>>(addTallies, NOTHING_YET),
    seconds: Math.max(...shards.map(({ seconds }) => seconds)),
    workers: shards.reduce((sum, { workers }) => sum + workers, 0),
    ...{ stopped, shard: WHOLE, campaign, shards: shards.length },
    laterFailures: shards.slice(counted.length).flatMap(({ failures }) => failures),
  };
}

function inOrder(files: readonly ShardFile[]): FuzzResult[] {
  const [first] = files;
  if (!first) throw new CampaignError('there is no shard to merge');
  const { of } = first.result.shard;
  const byIndex = new Map<number, ShardFile>();
  for (const each of files) {
    const mismatch = mismatchOf(first.result, each.result);
    if (mismatch) throw new CampaignError(`${first.file} and ${each.file} are not of one campaign: ${mismatch}`);
    const { index } = each.result.shard;
    const twin = byIndex.get(index);
    if (twin) throw new CampaignError(`shard ${index}/${of} is given twice, in ${twin.file} and ${each.file}`);
    byIndex.set(index, each);
  }
  const indexes = Array.from({ length: of }, (_, index) => index + 1);
  const missing = indexes.filter((index) => !byIndex.has(index)).map((index) => `${index}/${of}`);
  if (missing.length > 0) throw new CampaignError(`these shards are missing: ${missing.join(', ')}`);
  return indexes.flatMap((index) => byIndex.get(index)?.result ?? []);
}

function mismatchOf(one: FuzzResult, other: FuzzResult): string | undefined {
  if (one.shard.of !== other.shard.of) return `one is of ${one.shard.of} shards and the other of ${other.shard.of}`;
  const keys = Object.keys(one.campaign) as (keyof Campaign)[];
  const key = keys.find((name) => one.campaign[name] !== other.campaign[name]);
  return key && `they differ in ${key} (${one.campaign[key] ?? 'none'} and ${other.campaign[key] ?? 'none'})`;
}
