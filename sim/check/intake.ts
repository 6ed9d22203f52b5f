import { Chain } from './chain.js';
import type { Gauges } from './gauges.js';
import { Hasher } from './hasher.js';
import { DRIFT, type Failure, type Model, type Problem, type Properties } from './model.js';
import { BLOCK_IDS, type Store } from './store.js';
import { highKey, lowKey } from './visited.js';

const BATCH = 128;
/** A batch is taken in only between states, so that the model is never re-entered from its own `successors`. */
const QUEUE = BATCH + DRIFT;
/** Small enough for the processor's second-level cache. */
const RECENT_KEYS = 1 << 14;
const DRIFT_LIMIT = 100_000;

/** Carries a failure out of the model's own calls. */
export class Found {
  constructor(readonly failure: Failure) {}
}

type Named<State> = readonly { readonly property: string; readonly holds: (state: State) => boolean }[];

function named<State>(properties: Properties<State> = {}): Named<State> {
  return Object.entries(properties).map(([property, holds]) => ({ property, holds }));
}

/** Takes in the states that one thread reaches: stores the new ones, judges them and drifts them to rest. */
export class Intake<State> {
  /** Kept only so that the compiler cannot drop the prefetch. */
  prefetched = 0;
  private readonly hasher = new Hasher();
  private readonly chain = new Chain();
  private readonly always: Named<State>;
  private readonly atRest: Named<State>;
  private readonly recent = new Int32Array(2 * RECENT_KEYS);

  private waiting = 0;
  private states = new Array<State>(2 * BATCH);
  private readonly highs = new Int32Array(QUEUE);
  private readonly lows = new Int32Array(QUEUE);
  private readonly parents = new Int32Array(QUEUE);
  private readonly moves = new Uint16Array(QUEUE);

  private nextId = 0;
  private blockEnd = 0;

  constructor(
    private readonly model: Model<State>,
    private readonly store: Store,
    private readonly gauges: Gauges,
  ) {
    this.always = named(model.properties);
    this.atRest = named(model.atRest);
  }

  /** Queues a state, unless this thread has lately queued the same. */
  offer(parent: number, move: number, state: State): void {
    const { hasher, recent } = this;
    this.fingerprint(state);
    const high = highKey(hasher.high);
    const low = lowKey(hasher.low);
    const at = low & (2 * RECENT_KEYS - 2);
    if (recent[at] === high && recent[at + 1] === low) return;
    recent[at] = high;
    recent[at + 1] = low;
    const index = this.waiting++;
    this.states[index] = state;
    this.highs[index] = high;
    this.lows[index] = low;
    this.parents[index] = parent;
    this.moves[index] = move;
  }

  flushIfDue(): void {
    if (this.waiting >= BATCH) this.flush();
  }

  isStored(state: State): boolean {
    this.fingerprint(state);
    return this.store.visited.has(highKey(this.hasher.high), lowKey(this.hasher.low));
  }

  flush(): void {
    const { waiting, states, highs, lows, gauges } = this;
    const { at } = gauges;
    this.waiting = 0;
    // Young objects are much cheaper to put in a young array than in an old one.
    this.states = new Array(2 * BATCH);
    this.prefetched = this.store.visited.prefetch(highs, waiting);
    for (let index = 0; index < waiting; index++) {
      const high = highs[index] ?? 0;
      const low = lows[index] ?? 0;
      if (!this.add(high, low)) continue;
      const id = this.link(this.parents[index] ?? 0, this.moves[index] ?? 0);
      const state = states[index] as State;
      gauges.at = id;
      this.judge(state, this.always, 'always');
      if (this.model.drift) this.settle(state, id, high, low);
      else this.judge(state, this.atRest, 'at-rest');
    }
    gauges.at = at;
  }

  /** The next level's states must have ids of their own. */
  endLevel(): void {
    this.store.release(this.nextId, this.blockEnd);
    this.nextId = this.blockEnd = 0;
  }

  /** The failure of the state that the model was last given. */
  failure(problem: Problem): Failure {
    const { initial, moves } = this.store.pathTo(this.gauges.at);
    return { ...problem, initial, moves: moves.concat(new Array(this.chain.drifts).fill(DRIFT)) };
  }

  /**
   * Drifts a new state until it is known to rest. Meeting a visited state is not enough: the thread that stored it
   * may be on the other half of a cycle. So the walk goes on, leaving the storing to that thread.
   */
  private settle(first: State, firstId: number, firstHigh: number, firstLow: number): void {
    const { model, chain, hasher } = this;
    chain.extend(firstHigh, firstLow);
    let id = firstId;
    let storing = true;
    for (let state = first; ; ) {
      const next = model.drift?.(state);
      if (next === undefined) {
        this.judge(state, this.atRest, 'at-rest');
        break;
      }
      state = next;
      this.fingerprint(state);
      const high = highKey(hasher.high);
      const low = lowKey(hasher.low);
      if (storing) {
        this.gauges.count(0, 1);
        storing = this.add(high, low);
      }
      if (storing) id = this.link(id, DRIFT);
      else if (this.store.visited.rests(high, low)) break;
      if (chain.extend(high, low)) throw new Found(this.cycle());
      this.judge(state, this.always, 'always');
      if (chain.drifts >= (model.driftLimit ?? DRIFT_LIMIT)) throw new Found(this.failure({ kind: 'restless' }));
    }
    chain.markRests(this.store.visited);
    chain.clear();
  }

  private cycle(): Failure {
    const period = this.chain.closeCycle();
    const { initial, moves } = this.failure({ kind: 'restless' });
    return { kind: 'cycle', cycleStart: moves.length - period, initial, moves };
  }

  private judge(state: State, properties: Named<State>, kind: 'always' | 'at-rest'): void {
    for (const { property, holds } of properties) {
      if (!holds(state)) throw new Found(this.failure({ kind, property }));
    }
  }

  private fingerprint(state: State): void {
    this.hasher.reset();
    this.model.fingerprint(state, this.hasher);
    this.hasher.finish();
  }

  private add(high: number, low: number): boolean {
    if (this.nextId === this.blockEnd) this.claimBlock();
    return this.store.visited.add(high, low);
  }

  private claimBlock(): void {
    const { at } = this.gauges;
    this.gauges.at = 0; // Waiting for the table to grow is not being stuck.
    this.nextId = this.store.claimBlock();
    this.blockEnd = this.nextId + BLOCK_IDS;
    this.gauges.at = at;
  }

  private link(parent: number, move: number): number {
    const id = this.nextId++;
    this.store.parents[id] = parent;
    this.store.moves[id] = move;
    this.gauges.count(1, 0);
    return id;
  }
}
