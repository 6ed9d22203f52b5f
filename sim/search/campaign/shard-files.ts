import { z } from 'zod';
import { messageOf } from '../../../src/core/errors.js';
import { formatDuration } from '../../../src/core/time.js';
import { refuse } from '../../../src/text/error.js';
import { readText } from '../../../src/text/files.js';
import { packageVersion } from '../../../src/text/package.js';
import { CampaignError, MOST_SHARDS, type Shard } from './seeds.js';

// What the shards of `fuzz` and of `check` have in common.

interface Sharded {
  readonly shard: Shard;
  /** What all shards must agree in. */
  readonly campaign: object;
}

export interface ShardFile<Result> {
  readonly file: string;
  readonly result: Result;
}

const [text, textOrNull] = [z.string(), z.string().nullable()];
const place = z.int().min(1).max(MOST_SHARDS);

export const SHARD = z.object({ index: place, of: place }).refine(({ index, of }) => index <= of);
export const FAILURE_FIELDS = {
  ...{ invariant: text, message: text, scenario: textOrNull, steps: z.number().nonnegative() },
  ...{ story: textOrNull, replay: text, report: text },
};

const WORST_CASE = z.object({
  ...{ claim: text, words: text, longest: z.number().nonnegative().nullable(), seed: z.number().nullable() },
  ...{ scenario: textOrNull, story: textOrNull, replay: textOrNull, report: text },
});

export const ANSWER_FIELDS = { worstCases: z.array(WORST_CASE), waived: z.array(text), replaced: z.array(text) };

/** The command that wrote this shard. */
export function writerOf(file: string): 'fuzz' | 'check' {
  const { campaign } = readShardOf(file, 'fuzz or check', z.object({ campaign: z.looseObject({}).optional() })).result;
  return campaign && 'disturbances' in campaign ? 'check' : 'fuzz';
}

export function readShardOf<Result>(file: string, command: string, schema: z.ZodType<Result>): ShardFile<Result> {
  const written = readText(file);
  const notOurs = (cause: string) => refuse(file, `is not what ${command} --json prints: ${cause}`);
  let value: unknown;
  try {
    value = JSON.parse(written);
  } catch (error) {
    notOurs(written.trim() === '' ? 'it is empty' : messageOf(error));
  }
  const refusal = z.object({ error: text }).safeParse(value).data;
  if (refusal) refuse(file, `is of a shard that did not run: ${refusal.error}`);
  // Read first, since another release may write another shape.
  const version = z.object({ campaign: z.object({ version: text }) }).safeParse(value).data?.campaign.version;
  if (version !== undefined && version !== packageVersion())
    refuse(
      file,
      `was written by release ${version}, and this is ${packageVersion()}; play and merge the shards with one release`,
    );
  const { data, error } = schema.safeParse(value);
  return { file, result: data ?? notOurs(`${error?.issues[0]?.path.join('.')}: ${error?.issues[0]?.message}`) };
}

/** Refuses shards that are missing, repeated or of another campaign. */
export function inOrder<Result extends Sharded>(files: readonly ShardFile<Result>[]): Result[] {
  const [first] = files;
  if (!first) throw new CampaignError('there is no shard to merge');
  const { of } = first.result.shard;
  const byIndex = new Map<number, ShardFile<Result>>();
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

function mismatchOf(one: Sharded, other: Sharded): string | undefined {
  if (one.shard.of !== other.shard.of) return `one is of ${one.shard.of} shards and the other of ${other.shard.of}`;
  const others = new Map(Object.entries(other.campaign));
  const [key, value] = Object.entries(one.campaign).find(([name, own]) => own !== others.get(name)) ?? [];
  if (key === undefined) return undefined;
  const [first, second] = [value, others.get(key)].map((each) =>
    key === 'time' && each !== null ? formatDuration(each) : (each ?? 'none'),
  );
  return `they differ in ${key} (${first} and ${second})`;
}
