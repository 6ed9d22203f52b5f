import { z } from 'zod';
import { refuse } from '../../../src/text/error.js';
import type { Witness } from '../campaign/keep-answer.js';
import type { KeptFailure } from '../campaign/keep-failure.js';
import { CampaignError, type Shard, WHOLE } from '../campaign/seeds.js';
import { ANSWER_FIELDS, FAILURE_FIELDS, inOrder, readShardOf, SHARD } from '../campaign/shard-files.js';
import { type WorstCase, worstOf } from '../campaign/tally.js';
import { type Coverage, withNeverMade } from './coverage.js';
import type { Exploration } from './explore.js';
import { splitLevelOf } from './shards.js';

/** What shards must have in common. Lists are sorted, with commas between. */
export interface CheckCampaign {
  readonly version: string;
  readonly disturbances: number;
  readonly supervisors: number | null;
  readonly delays: string;
  readonly only: string | null;
  readonly longest: string | null;
  readonly reach: string | null;
  readonly probes: boolean;
  readonly configurations: string | null;
  readonly with: string | null;
  readonly without: string | null;
  readonly mutant: string | null;
  readonly scenario: string | null;
  readonly setup: string | null;
}

type Figures = 'complete' | 'states' | 'transitions' | 'seconds' | 'depth' | 'levels' | 'bytes' | 'collisionOdds';

/** What `check --json` prints. */
export interface CheckReport
  extends Pick<Exploration, Figures | 'neverMade' | 'hasDisturbed' | 'probes' | 'waived' | 'replaced'> {
  readonly disturbances: number;
  readonly stopped: NonNullable<Exploration['stopped']> | null;
  /** Null if the story failed as it is written, so that nothing was searched. */
  readonly coverage: Coverage | null;
  readonly failures: readonly KeptFailure[];
  readonly worstCases: readonly WorstCase[];
  /** The answer to `--reach`: null if it was not asked, or if a failure or a limit came first. */
  readonly reached: boolean | null;
  readonly witness: Witness | null;
  readonly shard: Shard;
  readonly campaign: CheckCampaign;
  /** How many were merged. */
  readonly shards?: number | undefined;
}

const count = z.number().nonnegative();
const [text, textOrNull] = [z.string(), z.string().nullable()];
const texts = z.array(text);

const REPORT: z.ZodType<CheckReport> = z.object({
  ...{ complete: z.boolean(), states: count, transitions: count, seconds: count, depth: z.int().min(-1) },
  ...{ levels: z.array(count), bytes: count, collisionOdds: count, neverMade: texts, hasDisturbed: z.boolean() },
  disturbances: count,
  stopped: z.enum(['time', 'memory', 'interrupted']).nullable(),
  coverage: z
    .object({
      ...{ bound: text, supervisors: text, configurations: texts, story: texts, claims: texts, disturbances: texts },
      ...{ 'never made': texts, 'left out': texts, delays: texts, reductions: texts, assumed: texts },
    })
    .nullable(),
  failures: z.array(z.object({ seed: z.null(), ...FAILURE_FIELDS })),
  ...ANSWER_FIELDS,
  reached: z.boolean().nullable(),
  witness: z.object({ scenario: textOrNull, story: text, replay: text, report: text }).nullable(),
  probes: z.record(text, count).optional(),
  shard: SHARD,
  campaign: z.object({
    ...{ version: text, disturbances: count, supervisors: count.nullable(), delays: text, only: textOrNull },
    ...{ configurations: textOrNull, with: textOrNull, without: textOrNull },
    ...{ longest: textOrNull, reach: textOrNull, probes: z.boolean() },
    ...{ mutant: textOrNull, scenario: textOrNull, setup: textOrNull },
  }),
});

const CUT_SHORT_BY = { time: 'its time limit', memory: 'its memory limit', interrupted: 'an interruption' };

/** The verdict of the whole search. Refuses shards that are missing, repeated, cut short or of another search. */
export function mergeChecks(paths: readonly string[]): CheckReport {
  const files = paths.map((path) => readShardOf(path, 'check', REPORT));
  const shards = inOrder(files);
  for (const { file, result } of files) {
    if (result.complete || result.failures.length > 0 || result.reached) continue;
    const cause = result.stopped ? CUT_SHORT_BY[result.stopped] : 'a limit';
    refuse(file, `is of shard ${result.shard.index}/${result.shard.of}, which ${cause} cut short; search it again`);
  }
  // A failure goes before a witness.
  const failed = shards
    .filter(({ complete }) => !complete)
    .sort((one, other) => other.failures.length - one.failures.length || one.depth - other.depth)[0];
  const first = failed ?? (shards[0] as CheckReport);
  const sum = (countOf: (shard: CheckReport) => number) => shards.reduce((all, shard) => all + countOf(shard), 0);
  const most = (key: 'seconds' | 'bytes' | 'depth') => Math.max(...shards.map((shard) => shard[key]));
  const depth = failed ? Math.min(...shards.flatMap((shard) => (shard.complete ? [] : [shard.depth]))) : most('depth');
  const shared = Math.min(depth, splitLevelOf(first.disturbances, shards.length)) + 1;
  checkSharedLevels(shards, shared);
  const neverMade = first.neverMade.filter((word) => shards.every((shard) => shard.neverMade.includes(word)));
  const tried = [...(first.coverage?.disturbances ?? []), ...first.neverMade];
  const hasDisturbed = shards.some((shard) => shard.hasDisturbed);
  const whole = { ...first, neverMade, hasDisturbed };
  return {
    ...whole,
    ...{ depth, seconds: most('seconds'), bytes: most('bytes'), shard: WHOLE, shards: shards.length },
    worstCases: failed ? [] : worstOf(shards),
    probes:
      first.probes &&
      Object.fromEntries(Object.keys(first.probes).map((name) => [name, sum(({ probes }) => probes?.[name] ?? 0)])),
    states: sum(({ states }) => states),
    transitions: sum(({ transitions }) => transitions),
    levels: Array.from({ length: depth + 1 }, (_, level) =>
      level < shared ? (first.levels[level] ?? 0) : sum(({ levels }) => levels[level] ?? 0),
    ),
    collisionOdds: Math.min(
      1,
      sum(({ collisionOdds }) => collisionOdds),
    ),
    coverage: first.coverage && withNeverMade(first.coverage, tried, whole),
  };
}

/** Shards that found different states there have not shared out the same ones, so some may have been left to nobody. */
function checkSharedLevels(shards: readonly CheckReport[], shared: number): void {
  const [first, other] = new Set(shards.map(({ levels }) => levels.slice(0, shared).join(', ')));
  if (other === undefined) return;
  throw new CampaignError(
    `the shards differ in the levels that each of them searches whole (${first} and ${other} states); give them the same code`,
  );
}
