import { Worker } from 'node:worker_threads';
import type { Ending, Level } from './explorer.js';
import type { Highest, Path } from './model.js';
import { DRIFT } from './model.js';
import type { Memory, Store } from './store.js';
import { ThreadProgress } from './thread-progress.js';

export const TICK_MILLISECONDS = 100;
/** How long a worker has to finish its chunk once the search is stopping. */
const GRACE_TICKS = 5;

export interface Source {
  readonly href: string;
  readonly options: unknown;
}

export interface Assignment extends Source {
  readonly memory: Memory;
  readonly progress: SharedArrayBuffer;
}

export interface Reply {
  readonly ending: Ending | undefined;
  readonly counters: Readonly<Record<string, number>>;
  readonly highest: Highest;
}

interface Member {
  readonly worker: Worker;
  readonly progress: ThreadProgress;
  counters: Reply['counters'];
  highest: Highest;
  lastAt: number;
  stalledTicks: number;
}

/** The worker threads. Their owner's thread stays free, to watch them and to hear signals. */
export class WorkerPool {
  readonly members: readonly Member[];
  private endings: Ending[] = [];
  private busy = 0;
  private error: Error | undefined;
  private wake = (): void => {};

  constructor(
    source: Source,
    size: number,
    private readonly store: Store,
    private readonly stallSeconds: number,
  ) {
    this.members = Array.from({ length: size }, () => this.startWorker(source));
  }

  /** Does the rest of a level. `tick` is called meanwhile, and may end it. */
  async work(level: Level, tick: () => Ending | undefined): Promise<Ending | undefined> {
    this.endings = [];
    this.busy = this.members.length;
    for (const { worker } of this.members) worker.postMessage(level);
    for (let grace = GRACE_TICKS; this.busy > 0 && grace > 0 && !this.error; ) {
      if ((await this.nextEvent()) === 'news') continue;
      const ending = this.findStuck() ?? tick();
      if (ending) this.endings.push(ending);
      if (this.endings.length === 0) continue;
      this.store.stop();
      grace--;
    }
    if (this.error) throw this.error;
    const failures = this.endings.flatMap((ending) => ('failure' in ending ? [ending.failure] : []));
    const [failure] = failures.sort(simplestFirst);
    return failure ? { failure } : this.endings[0];
  }

  async terminate(): Promise<void> {
    await Promise.all(this.members.map(({ worker }) => worker.terminate()));
  }

  private startWorker(source: Source): Member {
    const progress = new ThreadProgress();
    const workerData: Assignment = { ...source, memory: this.store.memory, progress: progress.buffer };
    const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData });
    const member: Member = { worker, progress, counters: {}, highest: {}, lastAt: 0, stalledTicks: 0 };
    worker.on('message', ({ ending, counters, highest }: Reply) => {
      member.highest = highest;
      member.counters = counters;
      if (ending) this.endings.push(ending);
      this.busy--;
      this.wake();
    });
    worker.on('error', (cause) =>
      this.fail(new Error(`A checker thread failed: ${cause?.message ?? cause}`, { cause })),
    );
    worker.on('exit', (status) => this.fail(new Error(`A checker thread ended with exit status ${status}.`)));
    return member;
  }

  private fail(error: Error): void {
    this.error ??= error;
    this.wake();
  }

  private nextEvent(): Promise<'news' | 'tick'> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, TICK_MILLISECONDS, 'tick');
      this.wake = () => {
        clearTimeout(timer);
        resolve('news');
      };
    });
  }

  /** Counts ticks, not the clock, so that a machine that slept does not look stuck. */
  private findStuck(): Ending | undefined {
    for (const member of this.members) {
      const { at } = member.progress;
      member.stalledTicks = at !== 0 && at === member.lastAt ? member.stalledTicks + 1 : 0;
      member.lastAt = at;
      if (member.stalledTicks * TICK_MILLISECONDS >= this.stallSeconds * 1000) {
        return { failure: { kind: 'stuck', ...this.store.pathTo(at) } };
      }
    }
    return undefined;
  }
}

export function simplestFirst(one: Path, other: Path): number {
  const cost = ({ moves }: Path) => moves.filter((move) => move !== DRIFT).length;
  return cost(one) - cost(other) || one.initial - other.initial || one.moves.length - other.moves.length;
}
