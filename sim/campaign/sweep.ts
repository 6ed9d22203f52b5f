import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Tinypool } from 'tinypool';
import { messageOf } from '../../src/errors.js';
import type { Duration } from '../../src/time.js';
import type { Setup } from '../setup.js';
import { type Assignment, type Batch, BatchPlayer, endsCampaign } from './batch.js';
import { CampaignError } from './seeds.js';
import { addTallies, type Tally } from './tally.js';
import type { WorkerData } from './worker.js';

export interface SweepOptions {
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
}

/** Long enough that handing out a batch costs nothing, short enough that a campaign stops at once. */
const BATCH_MS = 30;
const FIRST_BATCH_RUNS = 4;
/** About what a thread takes to start. With less than this left to do, none is started. */
const WORKER_START_MS = 400;
/** The calling thread hands out batches only between its own, so each worker holds some in reserve. */
const BATCHES_PER_WORKER = 3;

/** Plays a range of seeds on several threads. Tallies are added in the seeds' order, so timing decides nothing. */
export class Sweep {
  private readonly started = performance.now();
  private readonly player: BatchPlayer;
  /** Of an unbroken run of seeds from the first. */
  private tally: Tally;
  /** By first seed: batches that ended before an earlier one. */
  private readonly early = new Map<number, Tally>();
  private handedOut = 0;
  private batchRuns = FIRST_BATCH_RUNS;
  private failed = false;
  /** Resolves once the failure that ends the campaign is known to be the first. */
  private readonly decided: Promise<void>;
  private decide = () => {};

  constructor(private readonly options: SweepOptions) {
    this.player = new BatchPlayer(options.assignment, options.setup);
    this.tally = this.player.play({ first: options.seeds.first, runs: 0 });
    this.decided = new Promise((resolve) => {
      this.decide = resolve;
    });
  }

  async run(): Promise<Tally> {
    const { workers } = this.options;
    await this.drain(
      (batch) => this.playHere(batch),
      () => workers > 1 && this.isWorthWorkers(),
    );
    if (this.isOver()) return this.tally;
    const pool = await this.startPool();
    try {
      const lanes = Array.from({ length: (workers - 1) * BATCHES_PER_WORKER }, () =>
        this.drain((batch) => pool.run(batch)),
      );
      const drained = Promise.all([...lanes, this.drain((batch) => this.playHere(batch))]);
      await Promise.race([this.decided, drained, new Promise((_, reject) => pool.on('error', reject))]);
      return this.tally;
    } catch (error) {
      throw new CampaignError(`a worker failed, some way after seed ${this.nextSeed()}: ${messageOf(error)}`);
    } finally {
      this.failed = true;
      await pool.destroy();
    }
  }

  private async drain(play: (batch: Batch) => Promise<Tally>, isDone = () => false): Promise<void> {
    const { seeds } = this.options;
    while (!this.isOver() && !isDone()) {
      const batch = {
        first: seeds.first + this.handedOut,
        runs: Math.min(this.batchRuns, seeds.runs - this.handedOut),
      };
      this.handedOut += batch.runs;
      this.accept(batch, await play(batch));
    }
  }

  private async playHere(batch: Batch): Promise<Tally> {
    const before = performance.now();
    const tally = this.player.play(batch);
    const fitting = (batch.runs * BATCH_MS) / (performance.now() - before);
    this.batchRuns = Math.ceil(Math.min(fitting, batch.runs * 4));
    await yieldToEvents();
    return tally;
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
    }
    this.decide();
  }

  private nextSeed(): number {
    return this.options.seeds.first + this.tally.runs;
  }

  private isOver(): boolean {
    const { seeds, signal } = this.options;
    const isOutOfTime = this.handedOut > 0 && this.timeLeft() <= 0;
    return this.failed || this.handedOut >= seeds.runs || isOutOfTime || signal?.aborted === true;
  }

  private isWorthWorkers(): boolean {
    const { seeds, workersAfter = 2 * BATCH_MS } = this.options;
    const workLeft = ((seeds.runs - this.handedOut) / this.batchRuns) * BATCH_MS;
    return performance.now() - this.started > workersAfter && Math.min(workLeft, this.timeLeft()) > WORKER_START_MS;
  }

  private timeLeft(): number {
    return (this.options.time ?? Number.POSITIVE_INFINITY) - (performance.now() - this.started);
  }

  private async startPool(): Promise<Tinypool> {
    const { assignment, setupUrl, workers } = this.options;
    const { Tinypool } = await import('tinypool');
    return new Tinypool({
      filename: new URL('worker.js', import.meta.url).href,
      // A worker inherits Node's flags, and cannot start with those of `node --input-type=module -e`.
      execArgv: process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined,
      minThreads: workers - 1,
      maxThreads: workers - 1,
      concurrentTasksPerWorker: BATCHES_PER_WORKER,
      workerData: { assignment, setup: setupUrl?.href } satisfies WorkerData,
    });
  }
}
