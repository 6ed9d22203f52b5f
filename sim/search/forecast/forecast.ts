import { availableParallelism } from 'node:os';
import type { Waivers } from '../../drivers/machines/harness.js';
import { loadSetup, urlOf } from '../../drivers/setup/load.js';
import { hasChecks, ONLY_A_STACK, type Setup, waiversOf } from '../../drivers/setup/setup.js';
import { mutantOf } from '../../report/commands.js';
import type { ForecastPlan } from '../../story/forecast-plan.js';
import { SeedRunner } from '../campaign/seed-runner.js';
import { CampaignError, checkWhole, MOST_WORKERS, randomSeed, seedsOf, WHOLE } from '../campaign/seeds.js';
import type { Tally } from '../campaign/tally.js';
import { type Difference, differenceOf, type Figures, figuresOf } from './figures.js';
import { assumptionsOf, notesOn } from './remarks.js';
import Sampler, { type ForecastAssignment, type ForecastTally, type Sample } from './samples.js';

export const DEFAULT_FORECAST_RUNS = 1000;
/** Over all plans. Each run's sample is kept, and takes about 400 bytes. */
export const MOST_FORECAST_RUNS = 2_000_000;

/** A plan, and where it came from. */
export interface PlanSource {
  readonly plan: ForecastPlan;
  readonly file?: string | undefined;
  /** The changes that were made to the file's plan, each as `key=value`. */
  readonly set?: readonly string[] | undefined;
  readonly notes?: readonly string[] | undefined;
}

export interface ForecastOptions {
  /** Run i, from 0, has this seed plus i. Chosen at random by default. */
  readonly seed?: number | undefined;
  /** Of each plan. */
  readonly runs?: number | undefined;
  /** Threads that play, the calling one included. One for each core by default. */
  readonly workers?: number | undefined;
  readonly mutant?: string | undefined;
  /** A module's path or URL. The setup itself will do too, but keeps the work on the calling thread. */
  readonly setup?: Setup | string | URL | undefined;
  /** Ends the forecast early, with the runs that it has played. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((played: { readonly runs: number }) => void) | undefined;
}

interface Extent extends Waivers {
  /** All the runs that were asked for were played out, and no invariant broke. */
  readonly ok: boolean;
  readonly seed: number;
  readonly runs: number;
  /** `hang` if the code under test never returned. */
  readonly stopped: 'runs' | 'interrupted' | 'hang';
  readonly seconds: number;
}

export interface Forecast extends Extent, Figures {
  readonly name: string;
  readonly file: string | null;
  readonly set: readonly string[];
  readonly plan: ForecastPlan;
  readonly assumed: readonly string[];
  readonly notes: readonly string[];
  /** In a comparison, of each plan but the first. */
  readonly againstFirst?: Difference | undefined;
  /** One for each run. It is not enumerable, and so stays out of JSON. */
  readonly samples: readonly Sample[];
}

export interface Comparison extends Extent {
  readonly plans: readonly Forecast[];
}

/** Plays every plan with each of a range of seeds. The result depends on the seeds alone, bar `seconds`. */
export async function compare(sources: readonly PlanSource[], options: ForecastOptions = {}): Promise<Comparison> {
  const { seed = randomSeed(), runs = DEFAULT_FORECAST_RUNS, signal, onProgress, setup: given } = options;
  if (sources.length === 0) throw new CampaignError('there is no plan to forecast');
  checkWhole('runs', runs, 1, Math.floor(MOST_FORECAST_RUNS / sources.length));
  const seeds = seedsOf(checkWhole('seed', seed, 0), runs, WHOLE);
  const asked = checkWhole('workers', options.workers ?? availableParallelism(), 1, MOST_WORKERS);
  const isModule = typeof given === 'string' || given instanceof URL;
  const setup = isModule ? await loadSetup(given) : given;
  if (setup?.stack && !hasChecks({ ...setup, stack: undefined })) throw new CampaignError(ONLY_A_STACK);
  const assignment: ForecastAssignment = {
    ...{ seed, mutant: mutantOf(options.mutant), keepGoing: true, unsteered: true },
    plans: sources.map(({ plan }) => plan),
  };

  const started = performance.now();
  const bySeed: (readonly Sample[])[] = [];
  const tally = await new SeedRunner({
    ...{ assignment, seeds, setup, signal, Player: Sampler },
    workers: setup && !isModule ? 1 : asked,
    setupUrl: isModule ? urlOf(given) : undefined,
    onBatch(played: Tally) {
      for (const samples of (played as ForecastTally).samples) bySeed.push(samples);
      onProgress?.({ runs: bySeed.length });
    },
  }).run();
  if (bySeed.length === 0) throw new CampaignError('the forecast was interrupted before it had played a run');
  const stopped = tally.failures.length > 0 ? 'hang' : bySeed.length < runs ? 'interrupted' : 'runs';
  const seconds = (performance.now() - started) / 1000;
  const extent = { seed, runs: bySeed.length, stopped, seconds, ...waiversOf(setup) } as const;

  const ofSetup = setup?.stack ? ["a forecast runs the core alone, so the setup's stack was not played"] : [];
  const samplesOf = (index: number) => bySeed.map((samples) => samples[index] as Sample);
  const plans = sources.map((source, index) => {
    const { plan, file = null, set = [], notes = [] } = source;
    const samples = samplesOf(index);
    const figures = figuresOf(samples);
    const forecast = {
      ok: stopped === 'runs' && figures.failures.length === 0 && !('event-limit' in figures.causes),
      ...{ name: nameOf(source, index, sources), file, set, ...extent, ...figures },
      againstFirst: index === 0 ? undefined : differenceOf(samples, samplesOf(0)),
      ...{ assumed: assumptionsOf(plan, figures), notes: [...notes, ...notesOn(plan), ...ofSetup], plan, samples },
    };
    return Object.defineProperty(forecast, 'samples', { enumerable: false });
  });
  return { ok: plans.every(({ ok }) => ok), ...extent, plans };
}

/** In a comparison, a name says only what tells its plan from the others. */
function nameOf(source: PlanSource, index: number, all: readonly PlanSource[]): string {
  const { plan, file, set = [] } = source;
  const changes = set.filter((change) => !all.every((other) => other.set?.includes(change)));
  if (changes.length > 0 && all.every((other) => other.file === file)) return changes.join(' ');
  const isTaken = all.some(
    (other) => other.plan.name === plan.name && (other.file !== file || !file) && other !== source,
  );
  return [(!isTaken && plan.name) || file || `plan ${index + 1}`, ...changes].join(' ');
}
