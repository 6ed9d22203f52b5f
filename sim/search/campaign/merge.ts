import { z } from 'zod';
import { BREACHES, STACK_NAMES } from '../../world/settings.js';
import { type FuzzResult, refuseIfUndisturbed, STOPS } from './fuzz.js';
import { WHOLE } from './seeds.js';
import { ANSWER_FIELDS, FAILURE_FIELDS, inOrder, readShardOf, SHARD, type ShardFile } from './shard-files.js';
import type { StoryResult } from './stories.js';
import { addTallies, NOTHING_YET, type Tally, worstOf } from './tally.js';

type Failure = FuzzResult['failures'][number];

/** What the command adds to a campaign's result. */
export interface ShardResult extends FuzzResult {
  readonly regressions?: { readonly results: readonly StoryResult[] } | undefined;
  readonly requireProbes?: boolean | undefined;
}

export interface MergedResult extends ShardResult {
  readonly shards: number;
  /** Found by shards beyond the failure at which one machine would have stopped. */
  readonly laterFailures: readonly Failure[];
}

const count = z.number().nonnegative();
const [text, textOrNull] = [z.string(), z.string().nullable()];
const counts = z.record(text, count);
const shares = z.record(text, z.object({ runs: count, seed: count }));

const remark = { message: text, line: count.nullable() };
const STORY = z.object({
  ...{ file: text, name: textOrNull, ok: z.boolean(), seconds: count, report: text },
  failures: z.array(z.object({ ...remark, kind: z.custom<StoryResult['failures'][number]['kind']>() })),
  notes: z.array(z.object(remark)),
  worstCases: z.array(z.object({ claim: text, words: text, longest: count.nullable() })),
});

const RESULT: z.ZodType<ShardResult> = z.object({
  ok: z.boolean(),
  regressions: z.object({ results: z.array(STORY) }).optional(),
  requireProbes: z.boolean().optional(),
  ...{ seed: count, runs: count, events: count, simulatedMs: count, repeated: count, seconds: count, workers: count },
  digest: text.regex(/^[0-9a-f]{16}$/),
  probes: counts,
  probeSeeds: counts,
  made: z.array(text),
  ...ANSWER_FIELDS,
  violations: counts,
  failures: z.array(z.object({ seed: count, ...FAILURE_FIELDS })),
  outcomes: z.object({ states: shares, causes: shares, escalations: shares }).optional(),
  stopped: z.enum(STOPS),
  shard: SHARD,
  campaign: z.object({
    stack: z.enum(STACK_NAMES).nullable(),
    breaking: z.enum(BREACHES).nullable(),
    only: textOrNull,
    longest: textOrNull,
    ...{ version: text, seed: count, runs: count.nullable(), mutant: textOrNull, scenario: textOrNull },
    ...{ time: count.nullable(), setup: textOrNull, keepGoing: z.boolean(), outcomes: z.boolean() },
  }),
});

export function readShard(file: string): ShardFile<ShardResult> {
  return readShardOf(file, 'fuzz', RESULT);
}

/** What one machine would have reported. Refuses shards that are missing, repeated or of another campaign. */
export function mergeShards(files: readonly ShardFile<ShardResult>[]): MergedResult {
  const shards = inOrder(files);
  const stop = shards.findIndex(({ stopped }) => stopped === 'failure');
  const counted = stop < 0 ? shards : shards.slice(0, stop + 1);
  const stopped = STOPS.findLast((reason) => counted.some((shard) => shard.stopped === reason)) ?? 'runs';
  const { campaign, waived, replaced } = shards[0] as FuzzResult;
  // Each shard may have played the same stories. One that failed anywhere has failed.
  const stories = shards
    .flatMap(({ regressions }) => regressions?.results ?? [])
    .sort((a, b) => Number(b.ok) - Number(a.ok));
  const results = [...new Map(stories.map((story) => [story.file, story])).values()];
  const merged = {
    ok: shards.every(({ failures, stopped }) => failures.length === 0 && stopped !== 'interrupted'),
    regressions: shards.some(({ regressions }) => regressions) ? { results } : undefined,
    requireProbes: shards.some(({ requireProbes }) => requireProbes),
    seed: campaign.seed,
    ...counted.reduce<Tally<Failure>>(addTallies, NOTHING_YET),
    seconds: Math.max(...shards.map(({ seconds }) => seconds)),
    workers: shards.reduce((sum, { workers }) => sum + workers, 0),
    ...{ stopped, shard: WHOLE, campaign, shards: shards.length },
    laterFailures: shards.slice(counted.length).flatMap(({ failures }) => failures),
    ...{ waived, replaced, worstCases: shards.some(({ failures }) => failures.length > 0) ? [] : worstOf(shards) },
  };
  refuseIfUndisturbed(merged);
  return merged;
}
