import { availableParallelism } from 'node:os';
import { type Duration, formatDuration } from '../../../src/core/time.js';
import { packageVersion } from '../../../src/text/package.js';
import type { Waivers } from '../../drivers/machines/harness.js';
import { loadSetup, urlOf } from '../../drivers/setup/load.js';
import type { Setup } from '../../drivers/setup/setup.js';
import { stackOf, waiversOf, withStack } from '../../drivers/setup/setup.js';
import { playing } from '../../drivers/worlds.js';
import { mutantOf } from '../../report/commands.js';
import { claimsOf, timingsOf } from '../../story/claims.js';
import type { Scenario } from '../../story/scenario.js';
import type { Breach, StackName } from '../../world/settings.js';
import { type Bounds, checkedBounds, listed, wordsOf } from '../bounds.js';
import { endsCampaign } from './batch.js';
import { identityOf } from './identity.js';
import type { KeptFailure } from './keep-failure.js';
import { SeedRunner } from './seed-runner.js';
import {
  CampaignError,
  checkBreaking,
  checkWhole,
  MOST_SHARDS,
  MOST_WORKERS,
  randomSeed,
  type Shard,
  seedsOf,
  WHOLE,
} from './seeds.js';
import type { Start } from './start.js';
import type { Finding, Tally, WorstCase } from './tally.js';
import { NOTHING_YET } from './tally.js';

export const DEFAULT_RUNS = 100_000;
const DEFAULT_STACK_RUNS = 2000;

export interface FuzzOptions extends Bounds, Pick<Start, 'out' | 'fromFile' | 'fromLines' | 'color'> {
  /** Run i, from 0, has this seed plus i. Chosen at random by default. */
  readonly seed?: number | undefined;
  /** Of the whole campaign, over all shards. 100,000, or 2,000 on a stack, unless `time` is given. */
  readonly runs?: number | undefined;
  readonly time?: Duration | undefined;
  /** Threads that play, the calling one included. One for each core by default. */
  readonly workers?: number | undefined;
  readonly shard?: Shard | undefined;
  /** In place of the one that `from` names. `none` leaves that out. */
  readonly mutant?: string | undefined;
  /** A module's path or URL. The setup itself will do too, but keeps the campaign on the calling thread. */
  readonly setup?: Setup | string | URL | undefined;
  /** By default the setup's, or else the one that `from` names, if any. */
  readonly stack?: StackName | undefined;
  /** Every world may break this assumption, and is judged by the invariants that do not rest on it. */
  readonly breaking?: Breach | undefined;
  /** Every run keeps this story's job and world, and plays its steps first. */
  readonly from?: Scenario | undefined;
  readonly keepGoing?: boolean | undefined;
  readonly outcomes?: boolean | undefined;
  /** Ends the campaign early, with what it has done and found. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((tally: Tally) => void) | undefined;
}

/** What shards must agree on to be parts of one campaign. `scenario` and `setup` are hashes. */
export interface Campaign {
  readonly version: string;
  readonly seed: number;
  readonly runs: number | null;
  readonly time: Duration | null;
  readonly mutant: string | null;
  readonly stack: StackName | null;
  readonly breaking: Breach | null;
  /** Sorted, with commas between. */
  readonly only: string | null;
  readonly longest: string | null;
  readonly scenario: string | null;
  readonly setup: string | null;
  readonly keepGoing: boolean;
  readonly outcomes: boolean;
}

export const STOPS = ['runs', 'time', 'failure', 'interrupted'] as const;

export interface FuzzResult extends Omit<Tally<KeptFailure & Finding>, 'slowest'>, Waivers {
  /** It played all that was asked for, and nothing failed. */
  readonly ok: boolean;
  /** Of the first run that was played. */
  readonly seed: number;
  /** Of playing, without shrinking. */
  readonly seconds: number;
  readonly workers: number;
  readonly stopped: (typeof STOPS)[number];
  /** One for each `within`. There are none if anything failed. */
  readonly worstCases: readonly WorstCase[];
  readonly shard: Shard;
  readonly campaign: Campaign;
}

/** Plays a range of seeds, and shrinks each failure. The result depends on the seeds alone, bar `seconds`. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzResult> {
  const { time, shard = WHOLE, signal, onProgress } = options;
  const module = moduleOf(options);
  const setup = module === undefined ? (options.setup as Setup | undefined) : await loadSetup(module);
  const stack = stackOf({ stack: options.stack, setup }) ?? options.from?.world?.stack;
  const from = options.from && withStack(options.from, stack);
  const campaign = campaignOf({ ...options, stack, from });
  const { seed, keepGoing, outcomes } = campaign;
  const mutant = campaign.mutant ?? undefined;
  const setupUrl = module === undefined ? undefined : urlOf(module);
  const workers = setup && !setupUrl ? 1 : (options.workers ?? availableParallelism());
  const seeds = seedsOf(seed, campaign.runs ?? undefined, shard);
  const { breaking } = options;
  const bounds = checkedBounds(options);
  const assignment = {
    seed,
    mutant,
    from,
    keepGoing,
    outcomes,
    stack,
    breaking,
    ...bounds,
    unsteered: stack !== undefined,
  };
  const keeping = { ...options, ...bounds, mutant: options.mutant ?? mutant, stack, from, setup, setupModule: module };
  const whole = { seed: seeds.first, workers, shard, campaign, ...waiversOf(setup), worstCases: [] };

  const start = from && (await import('./start.js'));
  const unplayable = from && (await playing(stack, () => start?.failureAsWritten({ ...keeping, from })));
  if (unplayable) {
    const failed = { violations: { [unplayable.invariant]: 1 }, failures: [{ ...unplayable, seed: seeds.first }] };
    return { ok: false, ...whole, ...NOTHING_YET, ...failed, seconds: 0, stopped: 'failure' };
  }

  const kept = new Map<number, KeptFailure & Finding>();
  let started = performance.now();
  const keep = async (findings: readonly Finding[]) => {
    const { keepFinding } = await import('./keep-failure.js');
    const before = performance.now();
    for (const finding of findings)
      if (!kept.has(finding.seed)) kept.set(finding.seed, await playing(stack, () => keepFinding(finding, keeping)));
    started += performance.now() - before;
  };
  // A campaign that goes on saves each failure at once, so that none is lost if it is killed.
  const onFailures = keepGoing ? keep : undefined;
  const runner = new SeedRunner({ assignment, seeds, time, workers, setup, setupUrl, signal, onProgress, onFailures });
  const { slowest = {}, ...tally } = await runner.run();
  if (tally.failures.length > 0) await keep(tally.failures);
  const seconds = (performance.now() - started) / 1000;
  const early = signal?.aborted ? 'interrupted' : 'time';
  const stopped = endsCampaign(tally, keepGoing) ? 'failure' : tally.runs === seeds.runs ? 'runs' : early;
  const failures = [...kept.values()];
  const result: FuzzResult = {
    ok: failures.length === 0 && stopped !== 'interrupted',
    ...whole,
    ...tally,
    failures,
    seconds,
    stopped,
  };
  if (shard.of === 1) refuseIfUndisturbed(result);
  if (!from?.within || failures.length > 0) return result;
  const { keepSlowest } = await import('./keep-answer.js');
  const timings = timingsOf(claimsOf(from), (name) => slowest[name]?.longest);
  const worstCases = await playing(stack, () =>
    timings.map((timing) => keepSlowest(timing, slowest[timing.claim], keeping)),
  );
  return { ...result, worstCases };
}

/** The words of `only` that came to nothing. */
export function neverMadeIn({ campaign, made }: Pick<FuzzResult, 'campaign' | 'made'>): string[] {
  return (wordsOf({ only: campaign.only?.split(',') }) ?? []).filter((word) => !made.includes(word));
}

export function refuseIfUndisturbed(result: FuzzResult): void {
  if (!result.ok || result.campaign.only === null || result.made.length > 0) return;
  throw new CampaignError(
    `the campaign made no disturbance, and so checked nothing: no run gave the chance for ${neverMadeIn(result).join(' or ')}`,
  );
}

/** Checks the options, and fills in the seed and the runs. */
export function campaignOf(options: FuzzOptions): Campaign {
  const { seed = randomSeed(), time, from, stack = from?.world?.stack } = options;
  const { runs = time === undefined ? (stack ? DEFAULT_STACK_RUNS : DEFAULT_RUNS) : undefined } = options;
  const { workers = 1, shard = WHOLE, keepGoing = false, outcomes = false } = options;
  if (time !== undefined && !(time > 0)) throw new CampaignError(`time must be above 0 ms, not ${time}`);
  checkBreaking(options.breaking, from !== undefined || stack !== undefined);
  const { only, longest } = checkedBounds(options);
  checkWhole('workers', workers, 1, MOST_WORKERS);
  checkWhole('shard.index', shard.index, 1, checkWhole('shard.of', shard.of, 1, MOST_SHARDS));
  return {
    version: packageVersion(),
    seed: checkWhole('seed', seed, 0),
    runs: runs === undefined ? null : checkWhole('runs', runs, 1),
    time: time ?? null,
    mutant: mutantOf(options.mutant, from) ?? null,
    stack: stack ?? null,
    breaking: options.breaking ?? from?.world?.breaking ?? null,
    only: listed(only),
    longest: longest === undefined ? null : formatDuration(longest),
    ...identityOf(from, moduleOf(options)),
    keepGoing,
    outcomes,
  };
}

function moduleOf({ setup }: FuzzOptions): string | URL | undefined {
  return typeof setup === 'string' || setup instanceof URL ? setup : undefined;
}
