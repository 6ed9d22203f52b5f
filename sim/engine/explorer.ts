import type { Highest } from './model.js';
import { DRIFT, type Failure, type Model, type Stop } from './model.js';
import { ModelError } from './model-error.js';
import { initialState } from './replay.js';
import { Found, StateQueue } from './state-queue.js';
import { StateRebuilder } from './state-rebuilder.js';
import { OutOfRoom, type Store } from './store.js';
import type { ThreadProgress } from './thread-progress.js';
import { checkMove, checkUnvisited } from './validate.js';

/** Long enough to share ancestors, short enough to share out the work and to stop promptly. */
const CHUNK_MILLISECONDS = 1;
const LARGEST_CHUNK = 4096;

/** The work that makes one level: its items run from the store's cursor to `end`. */
export interface Level {
  /** Indexes of initial states to take in, or ids of states to expand. */
  readonly items: 'initial' | 'ids';
  readonly end: number;
  /** The store is emptied between turns. */
  readonly turn: number;
}

/** Why a search ends early. */
export type Ending = { readonly failure: Failure } | { readonly stopped: Stop };

/** One thread's part in the search. */
export class Explorer<State> {
  private readonly stateQueue: StateQueue<State>;
  private readonly rebuilder: StateRebuilder<State>;
  private turn = 0;
  private chunk = 1;
  private parent = 0;
  private parentState: State | undefined;
  private transitions = 0;

  constructor(
    private readonly model: Model<State>,
    private readonly store: Store,
    private readonly progress: ThreadProgress,
  ) {
    this.stateQueue = new StateQueue(model, store, progress);
    this.rebuilder = new StateRebuilder(model, store);
  }

  get highest(): Highest {
    return this.stateQueue.highest;
  }

  /** Takes chunks of the level until none is left, the search stops or the clock passes `until`. */
  work(level: Level, until = Number.POSITIVE_INFINITY): Ending | undefined {
    const { store } = this;
    if (level.turn !== this.turn) {
      this.turn = level.turn;
      this.stateQueue.forget();
      this.rebuilder.forget();
    }
    try {
      for (let began = performance.now(); !store.stopping; ) {
        const start = store.take(this.chunk);
        if (start >= level.end) break;
        const end = Math.min(start + this.chunk, level.end);
        this.explore(level, start, end);
        const now = performance.now();
        const suited = now - began < CHUNK_MILLISECONDS ? 2 * (end - start) : this.chunk >> 1;
        this.chunk = Math.max(1, Math.min(LARGEST_CHUNK, suited));
        if (now >= until) break;
        began = now;
      }
      return undefined;
    } catch (thrown) {
      store.stop();
      return this.ending(thrown);
    } finally {
      this.stateQueue.endLevel();
      this.progress.at = 0;
    }
  }

  private explore(level: Level, start: number, end: number): void {
    this.store.enter();
    try {
      if (level.items === 'initial') this.takeInitial(start, end);
      else this.expand(start, end);
      this.stateQueue.flush();
      this.progress.at = 0;
    } finally {
      this.store.leave();
      this.progress.count(0, this.transitions);
      this.transitions = 0;
    }
  }

  private takeInitial(start: number, end: number): void {
    for (let index = start; index < end; index++) {
      this.progress.at = ~index;
      this.stateQueue.offer(~index, 0, initialState(this.model, index));
      this.stateQueue.flush();
    }
  }

  private expand(start: number, end: number): void {
    for (let id = start; id < end; id++) {
      if (this.store.parents[id] === 0) continue;
      this.progress.at = this.parent = id;
      this.parentState = this.rebuilder.stateOf(id);
      const before = this.transitions;
      const returned: unknown = this.model.successors(this.parentState, this.visit);
      if (returned !== undefined && this.transitions === before) checkUnvisited(this.model, 'successors', returned);
      if (this.transitions - before > DRIFT) throw new ModelError(`A state has more than ${DRIFT} successors.`);
      if (id === start) this.audit(this.parentState);
      this.stateQueue.flushIfDue();
    }
  }

  /** A spot check, once in a chunk, for mistakes in a model that would silently lead the search astray. */
  private audit(expanded: State): void {
    if (this.stateQueue.isStored(expanded)) return;
    throw new ModelError(
      'A rebuilt state differs from the one first found. The model must be deterministic, give each successor its own ' +
        'move, agree in `successor` and `successors`, and change no state except in `drift`, and then only with `copy`.',
    );
  }

  private readonly visit = (move: number, next: State): void => {
    checkMove(move);
    this.transitions++;
    if (next !== this.parentState) this.stateQueue.offer(this.parent, move, next);
  };

  private ending(thrown: unknown): Ending {
    if (thrown instanceof ModelError) throw thrown;
    if (thrown instanceof Found) return { failure: thrown.failure };
    if (thrown instanceof OutOfRoom) return { stopped: 'memory' };
    const { message, stack = '' } = thrown instanceof Error ? thrown : { message: String(thrown) };
    return { failure: this.stateQueue.failure({ kind: 'exception', message, stack }) };
  }
}
