import { setImmediate } from 'node:timers/promises';
import { type Ending, Explorer, type Level } from './explorer.js';
import type { CheckResult, Highest, Limits, Model, Progress } from './model.js';
import { allocate, Store } from './store.js';
import { ThreadProgress } from './thread-progress.js';
import { Turns } from './turns.js';
import { withWatchdog } from './watchdog.js';
import { type Source, simplestFirst, TICK_MILLISECONDS, WorkerPool } from './worker-pool.js';

const MEMORY_SHARE = 0.7;
const STALL_SECONDS = 10;
/** How long the calling thread searches before it yields to the event loop. */
const SLICE_MILLISECONDS = 15;

export interface WorkerPlan {
  readonly source: Source;
  readonly workers: number;
  readonly afterSeconds: number;
}

/** A search by levels: on the calling thread at first, and on workers once it has run long enough to need them. */
export class Search<State> {
  private readonly began = performance.now();
  private readonly store: Store;
  private readonly progress = new ThreadProgress();
  private readonly explorer: Explorer<State>;
  private workerPool: WorkerPool | undefined;
  private reportedAt = this.began;

  private readonly turns: Turns;
  private beforeTurn = { states: 0, transitions: 0 };
  private level: Level;
  private levelStart = 0;
  /** The depth and the first id of the level that is being made. */
  private making = 0;
  private firstId = 0;
  private statesInLevels = 0;
  private finish: 'bounded' | 'exhausted' | undefined;

  constructor(
    private readonly model: Model<State>,
    private readonly limits: Limits,
    private readonly workerPlan?: WorkerPlan,
  ) {
    this.store = new Store(allocate(limits.memoryLimit ?? process.availableMemory() * MEMORY_SHARE));
    this.explorer = new Explorer(model, this.store, this.progress);
    this.turns = new Turns(model.initial.length, limits.apart ?? false, limits.maxDepth);
    this.level = this.beginTurn();
  }

  async run(): Promise<CheckResult> {
    try {
      let ending: Ending | undefined;
      while (!ending && !this.finish) ending = this.tick() ?? (await this.advance());
      return this.result(ending);
    } finally {
      await this.workerPool?.terminate();
    }
  }

  private get seconds(): number {
    return (performance.now() - this.began) / 1000;
  }

  private get secondsLeft(): number {
    return (this.limits.timeLimit ?? Number.POSITIVE_INFINITY) - this.seconds;
  }

  private get stallSeconds(): number {
    return this.limits.stallLimit ?? STALL_SECONDS;
  }

  private async advance(): Promise<Ending | undefined> {
    const { workerPlan } = this;
    if (!workerPlan || this.seconds < workerPlan.afterSeconds) {
      const ending = this.searchHere();
      await setImmediate();
      return ending;
    }
    this.workerPool ??= new WorkerPool(workerPlan.source, workerPlan.workers, this.store, this.stallSeconds);
    return (await this.workerPool.work(this.level, () => this.tick())) ?? this.closeLevel();
  }

  private searchHere(): Ending | undefined {
    const until = performance.now() + SLICE_MILLISECONDS;
    // Growing the table may fall in this slice; ten megabytes a second is far slower than it ever is.
    const growthSeconds = this.store.bytes / 1e7;
    const patience = Math.max(0, Math.min(this.stallSeconds + growthSeconds, this.secondsLeft));
    const outcome = withWatchdog(1000 * patience + TICK_MILLISECONDS, () => {
      let ending: Ending | undefined;
      do {
        ending = this.explorer.work(this.level, until);
        if (!ending && this.store.cursor >= this.level.end) ending = this.closeLevel();
      } while (!ending && !this.finish && performance.now() < until);
      return ending;
    });
    if (outcome !== 'timed out') return outcome;
    return this.limitReached() ?? { failure: { kind: 'stuck', ...this.store.pathTo(this.progress.at) } };
  }

  /** Records a level that is done, and sets up the next. */
  private closeLevel(): Ending | undefined {
    const { store, turns } = this;
    const { part } = turns;
    const found = this.total('states') - this.statesInLevels;
    this.statesInLevels += found;
    if (found > 0) part.levels[this.making] = found;
    else part.exhausted = true;
    this.countTurn();
    if (found > 0 && this.making < turns.bound) {
      store.cursor = this.levelStart = this.firstId;
      this.firstId = store.nextId;
      this.level = { items: 'ids', end: this.firstId, turn: turns.number };
      this.making++;
    } else {
      this.finish = turns.next();
      if (!this.finish) this.level = this.beginTurn();
    }
    this.report();
    return this.finish ? undefined : this.limitReached();
  }

  private beginTurn(): Level {
    const { store, turns } = this;
    store.clear();
    store.cursor = this.levelStart = turns.part.start;
    this.firstId = store.nextId;
    this.making = 0;
    this.beforeTurn = { states: this.total('states'), transitions: this.total('transitions') };
    return { items: 'initial', end: turns.part.end, turn: turns.number };
  }

  /** What a turn finds again of its part's earlier turns is counted once. */
  private countTurn(): void {
    const { part } = this.turns;
    for (const count of ['states', 'transitions'] as const)
      part[count] = Math.max(part[count], this.total(count) - this.beforeTurn[count]);
  }

  private tick(): Ending | undefined {
    if (performance.now() - this.reportedAt >= TICK_MILLISECONDS / 2) this.report();
    return this.limitReached();
  }

  private limitReached(): Ending | undefined {
    if (this.limits.signal?.aborted) return { stopped: 'interrupted' };
    return this.secondsLeft <= 0 ? { stopped: 'time' } : undefined;
  }

  private report(): void {
    this.reportedAt = performance.now();
    const done = Math.min(1, (this.store.cursor - this.levelStart) / (this.level.end - this.levelStart));
    const fraction = this.finish ? 0 : this.turns.fraction(this.making, done);
    this.limits.onProgress?.({ ...this.progressSoFar(), fraction });
  }

  private progressSoFar(): Omit<Progress, 'fraction'> {
    const { turns, seconds, store } = this;
    this.countTurn();
    return { depth: turns.depth, states: turns.sum(({ states }) => states), seconds, bytes: store.bytes };
  }

  private total(count: 'states' | 'transitions'): number {
    return (this.workerPool?.members ?? []).reduce((sum, { progress }) => sum + progress[count], this.progress[count]);
  }

  private counters(): Record<string, number> {
    const sums = new Map(Object.entries(this.model.counters?.() ?? {}));
    for (const { counters } of this.workerPool?.members ?? []) {
      for (const [name, count] of Object.entries(counters)) sums.set(name, (sums.get(name) ?? 0) + count);
    }
    return Object.fromEntries(sums);
  }

  private highest(): Highest {
    const all = [this.explorer, ...(this.workerPool?.members ?? [])].flatMap(({ highest }) => Object.entries(highest));
    // Of a name's entries, the last is kept.
    return Object.fromEntries(all.sort(([, one], [, other]) => one.value - other.value || simplestFirst(other, one)));
  }

  private result(ending: Ending | undefined): CheckResult {
    const standing = this.progressSoFar();
    const { turns } = this;
    return {
      complete: !ending,
      exhausted: !ending && this.finish === 'exhausted',
      stopped: ending && 'stopped' in ending ? ending.stopped : undefined,
      failure: ending && 'failure' in ending ? ending.failure : undefined,
      ...standing,
      transitions: turns.sum(({ transitions }) => transitions),
      levels: turns.levels,
      collisionOdds: turns.collisionOdds,
      counters: this.counters(),
      highest: this.highest(),
    };
  }
}
