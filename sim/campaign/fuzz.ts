import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { accessing } from '../../src/input/text.js';
import { packageVersion } from '../../src/package.js';
import type { Duration } from '../../src/time.js';
import type { Scenario } from '../scenario/scenario.js';
import type { Setup } from '../setup.js';
import { endsCampaign } from './batch.js';
import { mutantOf } from './commands.js';
import type { KeepOptions, KeptFailure } from './keep.js';
import { loadSetup, urlOf } from './load-setup.js';
import {
  CampaignError,
  checkWhole,
  MOST_SHARDS,
  MOST_WORKERS,
  randomSeed,
  type Shard,
  seedsOf,
  WHOLE,
} from './seeds.js';
import { Sweep } from './sweep.js';
import type { Finding, Tally } from './tally.js';

export const DEFAULT_RUNS = 100_000;

export interface FuzzOptions extends Pick<KeepOptions, 'out' | 'fromFile' | 'color'> {
  /** Run i, from 0, has this seed plus i. Chosen at random by default. */
  readonly seed?: number | undefined;
  /** Of the whole campaign, over all shards. 100,000 unless `time` is given. */
  readonly runs?: number | undefined;
  readonly time?: Duration | undefined;
  /** Threads that play, the calling one included. One for each core by default. */
  readonly workers?: number | undefined;
  readonly shard?: Shard | undefined;
  /** In place of the one that `from` names. `none` leaves that out. */
  readonly mutant?: string | undefined;
  /** A module's path or URL. The setup itself will do too, but keeps the campaign on the calling thread. */
  readonly setup?: Setup | string | URL | undefined;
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
  readonly mutant: string | null;
  readonly scenario: string | null;
  readonly setup: string | null;
  readonly keepGoing: boolean;
  readonly outcomes: boolean;
}

export const STOPS = ['runs', 'time', 'failure', 'interrupted'] as const;

export interface FuzzResult extends Tally<KeptFailure & Finding> {
  /** Of the first run that was played. */
  readonly seed: number;
  /** Of playing, without shrinking. */
  readonly seconds: number;
  readonly workers: number;
  readonly stopped: (typeof STOPS)[number];
  readonly shard: Shard;
  readonly campaign: Campaign;
}

/** Plays a range of seeds, and shrinks each failure. The result depends on the seeds alone, bar `seconds`. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzResult> {
  const { time, shard = WHOLE, from, signal, onProgress } = options;
  const campaign = campaignOf(options);
  const { seed, keepGoing, outcomes } = campaign;
  const mutant = campaign.mutant ?? undefined;
  const module = moduleOf(options);
  const setup = module === undefined ? (options.setup as Setup | undefined) : await loadSetup(module);
  const setupUrl = module === undefined ? undefined : urlOf(module);
  const workers = setup && !setupUrl ? 1 : (options.workers ?? availableParallelism());
  const seeds = seedsOf(seed, campaign.runs ?? undefined, shard);
  const assignment = { seed, mutant, from, keepGoing, outcomes };

  const started = performance.now();
  const tally = await new Sweep({ assignment, seeds, time, workers, setup, setupUrl, signal, onProgress }).run();
  const seconds = (performance.now() - started) / 1000;
  const early = signal?.aborted ? 'interrupted' : 'time';
  const stopped = endsCampaign(tally, keepGoing) ? 'failure' : tally.runs === seeds.runs ? 'runs' : early;

  const failures = [];
  for (const finding of tally.failures) {
    const { keepFinding } = await import('./keep.js');
    failures.push(keepFinding(finding, { ...options, mutant: options.mutant ?? mutant, setup, setupModule: module }));
  }
  return { seed: seeds.first, ...tally, failures, seconds, workers, stopped, shard, campaign };
}

/** Checks the options, and fills in the seed and the runs. */
export function campaignOf(options: FuzzOptions): Campaign {
  const { seed = randomSeed(), time, runs = time === undefined ? DEFAULT_RUNS : undefined, from } = options;
  const { workers = 1, shard = WHOLE, keepGoing = false, outcomes = false } = options;
  if (time !== undefined && !(time > 0)) throw new CampaignError(`time must be above 0 ms, not ${time}`);
  checkWhole('workers', workers, 1, MOST_WORKERS);
  checkWhole('shard.index', shard.index, 1, checkWhole('shard.of', shard.of, 1, MOST_SHARDS));
  const module = moduleOf(options);
  return {
    version: packageVersion(),
    seed: checkWhole('seed', seed, 0),
    runs: runs === undefined ? null : checkWhole('runs', runs, 1),
    mutant: mutantOf(options.mutant, from) ?? null,
    scenario: from ? hashOf(JSON.stringify([from.job, from.world, from.steps])) : null,
    setup: module === undefined ? null : hashOfFile(fileURLToPath(urlOf(module))),
    keepGoing,
    outcomes,
  };
}

function moduleOf({ setup }: FuzzOptions): string | URL | undefined {
  return typeof setup === 'string' || setup instanceof URL ? setup : undefined;
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** A checkout on Windows has other line ends, and is the same campaign. */
function hashOfFile(path: string): string {
  return hashOf(accessing(path, () => readFileSync(path, 'utf8')).replaceAll('\r', ''));
}
