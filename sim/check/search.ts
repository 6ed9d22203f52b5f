import { setImmediate } from 'node:timers/promises';
import { Crew, type Source, TICK_MILLISECONDS } from './crew.js';
import { type Ending, Explorer, type Level } from './explorer.js';
import { Gauges } from './gauges.js';
import type { CheckResult, Limits, Model, Progress } from './model.js';
import { allocate, Store } from './store.js';
import { FINGERPRINT_BITS } from './visited.js';
import { withWatchdog } from './watchdog.js';

const MEMORY_SHARE = 0.7;
const STALL_SECONDS = 10;
/** How long the calling thread searches before it lets its other events in. */
const SLICE_MILLISECONDS = 15;

export interface Staffing {
  readonly source: Source;
  readonly workers: number;
  readonly afterSeconds: number;
}

/** A search by levels: on the calling thread at first, and on workers once it has run long enough to need them. */
export class Search<State> {
  private readonly began = performance.now();
  private readonly store: Store;
  private readonly gauges = new Gauges();
  private readonly explorer: Explorer<State>;
  private crew: Crew | undefined;
  private reportedAt = this.began;

  private level: Level;
  private levelStart = 0;
  /** The first id of the level that is being made. */
  private firstId: number;
  private readonly levels: number[] = [];
  private statesInLevels = 0;
  private finish: 'bounded' | 'exhausted' | undefined;

  constructor(
    private readonly model: Model<State>,
    private readonly limits: Limits,
    private readonly staffing?: Staffing,
  ) {
    this.store = new Store(allocate(limits.memoryLimit ?? process.availableMemory() * MEMORY_SHARE));
    this.explorer = new Explorer(model, this.store, this.gauges);
    this.level = { items: 'initial', end: model.initial.length };
    this.firstId = this.store.nextId;
  }

  async run(): Promise<CheckResult> {
    try {
      let ending: Ending | undefined;
      while (!ending && !this.finish) ending = this.tick() ?? (await this.advance());
      return this.result(ending);
    } finally {
      await this.crew?.dismiss();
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
    const { staffing } = this;
    if (!staffing || this.seconds < staffing.afterSeconds) {
      const ending = this.searchHere();
      await setImmediate();
      return ending;
    }
    this.crew ??= new Crew(staffing.source, staffing.workers, this.store, this.stallSeconds);
    return (await this.crew.work(this.level, () => this.tick())) ?? this.closeLevel();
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
    return this.limitReached() ?? { failure: { kind: 'stuck', ...this.store.pathTo(this.gauges.at) } };
  }

  /** Records a level that is done, and sets up the next. */
  private closeLevel(): Ending | undefined {
    const { store, levels } = this;
    const found = this.total('states') - this.statesInLevels;
    if (found === 0) {
      this.finish = 'exhausted';
      return undefined;
    }
    levels.push(found);
    this.statesInLevels += found;
    if (levels.length - 1 === this.limits.maxDepth) this.finish = 'bounded';
    store.cursor = this.levelStart = this.firstId;
    this.firstId = store.nextId;
    this.level = { items: 'ids', end: this.firstId };
    this.report();
    return this.finish ? undefined : this.limitReached();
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
    const fraction = Math.min(1, (this.store.cursor - this.levelStart) / (this.level.end - this.levelStart));
    this.limits.onProgress?.({ ...this.standing(), fraction });
  }

  private standing(): Omit<Progress, 'fraction'> {
    const { levels, seconds, store } = this;
    return { depth: levels.length - 1, states: this.total('states'), seconds, bytes: store.bytes };
  }

  private total(gauge: 'states' | 'transitions'): number {
    return (this.crew?.members ?? []).reduce((sum, { gauges }) => sum + gauges[gauge], this.gauges[gauge]);
  }

  private counters(): Record<string, number> {
    const sums = new Map(Object.entries(this.model.counters?.() ?? {}));
    for (const { counters } of this.crew?.members ?? []) {
      for (const [name, count] of Object.entries(counters)) sums.set(name, (sums.get(name) ?? 0) + count);
    }
    return Object.fromEntries(sums);
  }

  private result(ending: Ending | undefined): CheckResult {
    const standing = this.standing();
    const pairs = (standing.states * Math.max(0, standing.states - 1)) / 2;
    return {
      complete: !ending,
      exhausted: !ending && this.finish === 'exhausted',
      stopped: ending && 'stopped' in ending ? ending.stopped : undefined,
      failure: ending && 'failure' in ending ? ending.failure : undefined,
      ...standing,
      transitions: this.total('transitions'),
      levels: this.levels,
      collisionOdds: -Math.expm1(-pairs / 2 ** FINGERPRINT_BITS),
      counters: this.counters(),
    };
  }
}
