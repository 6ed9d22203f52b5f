import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Tinypool } from 'tinypool';
import { messageOf } from '../../../src/core/errors.js';
import type { Duration } from '../../../src/core/time.js';
import type { Setup } from '../../drivers/setup/setup.js';
import { playing } from '../../drivers/worlds.js';
import { SetupError } from '../../judge/own-hooks.js';
import { restOfRound } from '../fuzz/rounds.js';
import { type Assignment, type Batch, BatchPlayer, endsCampaign } from './batch.js';
import { CampaignError } from './seeds.js';
import type { Finding } from './tally.js';
import { addTallies, type Tally } from './tally.js';
import type { WorkerData, WorkerReply } from './worker.js';

/** Plays batches of seeds. One other than the fuzzer's is the default export of its `module`. */
export interface PlayerClass {
  new (assignment: Assignment, setup: Setup | undefined): Pick<BatchPlayer, 'play'>;
  readonly module?: string;
}

export interface SeedRunnerOptions {
  readonly Player?: PlayerClass | undefined;
  readonly assignment: Assignment;
  readonly seeds: Batch;
  readonly time?: Duration | undefined;
  /** Threads that play, the calling one included. */
  readonly workers: number;
  /** How long the calling thread plays alone. More than the default suits a campaign that should soon fail. */
  readonly workersAfter?: Duration | undefined;
  readonly setup?: Setup | undefined;
  /** Where other threads find `setup`. */
  readonly setupUrl?: URL | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((tally: Tally) => void) | undefined;
  /** Given what each batch came to, in the seeds' order. */
  readonly onBatch?: ((tally: Tally) => void) | undefined;
  /** Told of the failures so far, after each batch that has any. */
  readonly onFailures?: ((findings: readonly Finding[]) => Promise<unknown>) | undefined;
}

/** Long enough that a turn of the event loop between batches costs nothing, short enough that a campaign stops at once. */
const BATCH_MS = 60;
const FIRST_BATCH_RUNS = 4;
/** About what a thread takes to start. With less than this left to do, none is started. */
const WORKER_START_MS = 400;
/** The calling thread hands out batches only between its own, so each worker holds some in reserve. */
const BATCHES_PER_WORKER = 2;

/** Plays a range of seeds on several threads. Tallies are added in the seeds' order, so timing decides nothing. */
export class SeedRunner {
  private readonly started = performance.now();
  private readonly player: InstanceType<PlayerClass>;
  /** Of an unbroken run of seeds from the first. */
  private tally: Tally;
  /** By first seed: batches that ended before an earlier one. */
  private readonly early = new Map<number, Tally>();
  private handedOut = 0;
  /** Seeds that were handed to the calling thread, and that it has yet to play. */
  private own: Batch = { first: 0, runs: 0 };
  private batchRuns: number;
  private failed = false;
  private isClosed = false;
  /** Resolves once the failure that ends the campaign is known to be the first, or nothing is left to wait for. */
  private readonly decided: Promise<void>;
  private decide = () => {};

  constructor(private readonly options: SeedRunnerOptions) {
    this.player = new (options.Player ?? BatchPlayer)(options.assignment, options.setup);
    // One run of another player's may take seconds.
    this.batchRuns = options.Player ? 1 : FIRST_BATCH_RUNS;
    this.tally = this.player.play({ first: options.seeds.first, runs: 0 });
    this.decided = new Promise((resolve) => {
      this.decide = resolve;
    });
  }

  async run(): Promise<Tally> {
    const { workers } = this.options;
    await this.playHere(() => workers > 1 && this.isWorthWorkers());
    if (this.isOver() && !this.hasOwnToPlay()) return this.tally;
    const pool = await this.startPool();
    try {
      const lanes = Array.from({ length: (workers - 1) * BATCHES_PER_WORKER }, () => this.playOn(pool));
      const drained = Promise.all([...lanes, this.playHere(() => false).then(() => this.stopWaiting())]);
      await Promise.race([this.decided, drained, new Promise((_, reject) => pool.on('error', reject))]);
      return this.tally;
    } catch (error) {
      if (error instanceof SetupError) throw error;
      throw new CampaignError(`a worker failed, some way after seed ${this.nextSeed()}: ${messageOf(error)}`);
    } finally {
      this.isClosed = true;
      await pool.destroy();
    }
  }

  /** A steered round goes to one thread whole, since each of its runs needs those before it. */
  private handOut(): Batch {
    const { seeds, assignment } = this.options;
    const first = seeds.first + this.handedOut;
    const runs = Math.min(assignment.unsteered ? this.batchRuns : restOfRound(first), seeds.runs - this.handedOut);
    this.handedOut += runs;
    return { first, runs };
  }

  private async playOn(pool: Tinypool): Promise<void> {
    while (!this.isOver()) {
      const batch = this.handOut();
      await this.report(batch, await playOnWorker(pool, batch));
    }
  }

  private async playHere(isDone: () => boolean): Promise<void> {
    while ((this.hasOwnToPlay() || !this.isOver()) && !isDone()) {
      const { first, runs } = this.own.runs > 0 ? this.own : this.handOut();
      const batch = { first, runs: Math.min(runs, this.batchRuns) };
      this.own = { first: first + batch.runs, runs: runs - batch.runs };
      const tally = await playing(this.options.assignment.stack, () => this.playTimed(batch));
      await yieldToEvents();
      await this.report(batch, tally);
    }
  }

  private playTimed(batch: Batch): Tally {
    const before = performance.now();
    const tally = this.player.play(batch);
    const fitting = (batch.runs * BATCH_MS) / (performance.now() - before);
    this.batchRuns = Math.ceil(Math.min(fitting, this.batchRuns * 4));
    return tally;
  }

  /** Seeds before a failure are played even when time is up, or it would not be known to be the first. */
  private hasOwnToPlay(): boolean {
    if (this.own.runs === 0 || this.isClosed || endsCampaign(this.tally, this.options.assignment.keepGoing))
      return false;
    return this.hasEarlyFailure() || !this.isStopped();
  }

  /** Workers' rounds are not waited for once the campaign is stopped, unless they come before a failure. */
  private stopWaiting(): void {
    if (this.isStopped() && !this.hasEarlyFailure()) this.decide();
  }

  private hasEarlyFailure(): boolean {
    return [...this.early.values()].some(({ failures }) => failures.length > 0);
  }

  private async report(batch: Batch, tally: Tally): Promise<void> {
    this.accept(batch, tally);
    if (this.tally.failures.length > 0) await this.options.onFailures?.(this.tally.failures);
  }

  private accept({ first }: Batch, tally: Tally): void {
    const { assignment, onProgress } = this.options;
    this.early.set(first, tally);
    this.failed ||= endsCampaign(tally, assignment.keepGoing);
    while (!endsCampaign(this.tally, assignment.keepGoing)) {
      const seed = this.nextSeed();
      const following = this.early.get(seed);
      if (!following) return void onProgress?.(this.tally);
      this.early.delete(seed);
      this.tally = addTallies(this.tally, following);
      this.options.onBatch?.(following);
    }
    this.decide();
  }

  private nextSeed(): number {
    return this.options.seeds.first + this.tally.runs;
  }

  private isOver(): boolean {
    return this.failed || this.isClosed || this.handedOut >= this.options.seeds.runs || this.isStopped();
  }

  private isStopped(): boolean {
    return (this.handedOut > 0 && this.timeLeft() <= 0) || this.options.signal?.aborted === true;
  }

  private isWorthWorkers(): boolean {
    const { seeds, workersAfter = BATCH_MS } = this.options;
    const workLeft = ((seeds.runs - this.handedOut) / this.batchRuns) * BATCH_MS;
    return performance.now() - this.started > workersAfter && Math.min(workLeft, this.timeLeft()) > WORKER_START_MS;
  }

  private timeLeft(): number {
    return (this.options.time ?? Number.POSITIVE_INFINITY) - (performance.now() - this.started);
  }

  private async startPool(): Promise<Tinypool> {
    const { assignment, setupUrl, workers, Player } = this.options;
    const { Tinypool } = await import('tinypool');
    return new Tinypool({
      filename: new URL('worker.js', import.meta.url).href,
      // A worker inherits Node's flags, and cannot start with those of `node --input-type=module -e`.
      execArgv: process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined,
      minThreads: workers - 1,
      maxThreads: workers - 1,
      concurrentTasksPerWorker: BATCHES_PER_WORKER,
      workerData: { assignment, setup: setupUrl?.href, player: Player?.module } satisfies WorkerData,
    });
  }
}

async function playOnWorker(pool: Tinypool, batch: Batch): Promise<Tally> {
  const reply: WorkerReply = await pool.run(batch);
  if (typeof reply === 'string') throw new SetupError(reply);
  return reply;
}
