import { DriftChain } from './drift-chain.js';
import { Hasher } from './hasher.js';
import type { Highest, Path } from './model.js';
import { DRIFT, type Failure, type Model, type Problem, type Properties } from './model.js';
import { ModelError } from './model-error.js';
import { BLOCK_IDS, type Store } from './store.js';
import type { ThreadProgress } from './thread-progress.js';
import { checkMove, checkNotAKey, checkUnvisited } from './validate.js';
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
export class StateQueue<State> {
  /** Kept only so that the compiler cannot drop the prefetch. */
  prefetched = 0;
  readonly highest: Record<string, Highest[string]> = {};
  private readonly hasher = new Hasher();
  private readonly chain = new DriftChain();
  private readonly always: Named<State>;
  private readonly atRest: Named<State>;
  private readonly measures: readonly (readonly [name: string, measure: (state: State) => number | undefined])[];
  private readonly recent = new Int32Array(2 * RECENT_KEYS);

  private waiting = 0;
  private states = new Array<State>(2 * BATCH);
  private readonly highs = new Int32Array(QUEUE);
  private readonly lows = new Int32Array(QUEUE);
  private readonly parents = new Int32Array(QUEUE);
  private readonly moves = new Uint16Array(QUEUE);

  /** Forks that are still to be taken in, and the id of the state whose forks are being visited. */
  private readonly forks: { readonly parent: number; readonly move: number; readonly state: State }[] = [];
  private forking = 0;

  private nextId = 0;
  private blockEnd = 0;

  constructor(
    private readonly model: Model<State>,
    private readonly store: Store,
    private readonly progress: ThreadProgress,
  ) {
    this.always = named(model.properties);
    this.atRest = named(model.atRest);
    this.measures = Object.entries(model.measures ?? {});
  }

  /** Queues a state, unless this thread has lately queued the same. Its hash is finished later, and only if it is queued. */
  offer(parent: number, move: number, state: State): void {
    const { hasher, recent } = this;
    this.feed(state);
    const { high, low } = hasher;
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
    const { waiting, states, highs, lows, progress } = this;
    const { at } = progress;
    this.waiting = 0;
    // Young objects are much cheaper to put in a young array than in an old one.
    this.states = new Array(2 * BATCH);
    this.finishHashes(waiting);
    this.prefetched = this.store.visited.prefetch(highs, waiting);
    for (let index = 0; index < waiting; index++) {
      const high = highs[index] ?? 0;
      const low = lows[index] ?? 0;
      if (!this.add(high, low)) continue;
      this.takeIn(states[index] as State, this.parents[index] ?? 0, this.moves[index] ?? 0, high, low);
      if (this.forks.length > 0) this.takeInForks();
    }
    progress.at = at;
  }

  /** For a store that has been emptied. */
  forget(): void {
    this.recent.fill(0);
  }

  /** The next level's states must have ids of their own. */
  endLevel(): void {
    this.store.release(this.nextId, this.blockEnd);
    this.nextId = this.blockEnd = 0;
  }

  /** The failure of the state that the model was last given. */
  failure(problem: Problem): Failure {
    return { ...problem, ...this.path() };
  }

  private path(): Path {
    const { initial, moves } = this.store.pathTo(this.progress.at);
    return { initial, moves: moves.concat(new Array(this.chain.drifts).fill(DRIFT)) };
  }

  /** `state` has just been added to the visited set. */
  private takeIn(state: State, parent: number, move: number, high: number, low: number): void {
    this.progress.at = this.link(parent, move);
    this.judge(state, this.always, 'always');
    if (this.measures.length > 0) this.measure(state);
    if (this.model.drift) this.settle(state, this.progress.at, high, low);
    else this.judge(state, this.atRest, 'at-rest');
  }

  private takeInForks(): void {
    const { forks, hasher } = this;
    for (let fork = forks.pop(); fork; fork = forks.pop()) {
      this.progress.at = fork.parent;
      this.fingerprint(fork.state);
      const high = highKey(hasher.high);
      const low = lowKey(hasher.low);
      if (this.add(high, low)) this.takeIn(fork.state, fork.parent, fork.move, high, low);
    }
  }

  private fork(state: State, id: number): void {
    const before = this.forks.length;
    this.forking = id;
    const returned: unknown = this.model.forks?.(state, this.visitFork);
    if (this.forks.length === before) checkUnvisited(this.model, 'forks', returned);
    else this.progress.count(0, this.forks.length - before);
  }

  private readonly visitFork = (move: number, state: State): void => {
    checkMove(move);
    this.forks.push({ parent: this.forking, move, state });
  };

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
      if (storing && model.forks) this.fork(state, id);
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
        this.progress.count(0, 1);
        storing = this.add(high, low);
      }
      if (storing) id = this.link(id, DRIFT);
      else if (this.store.visited.rests(high, low)) break;
      if (chain.extend(high, low)) throw new Found(this.cycle());
      this.judge(state, this.always, 'always');
      if (this.measures.length > 0) this.measure(state);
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
      const answer: unknown = holds(state);
      if (answer === true) continue;
      // A message or a promise would otherwise count as holding.
      if (answer) throw new ModelError(`The property ${property} must return true or false, not ${String(answer)}.`);
      throw new Found(this.failure({ kind, property }));
    }
  }

  private measure(state: State): void {
    for (const [name, measure] of this.measures) {
      const value = measure(state);
      if (value === undefined) continue;
      if (!Number.isFinite(value))
        throw new ModelError(`The measure ${name} must return a number or nothing, not ${String(value)}.`);
      if (value > (this.highest[name]?.value ?? Number.NEGATIVE_INFINITY))
        this.highest[name] = { value, ...this.path() };
    }
  }

  private finishHashes(count: number): void {
    const { hasher, highs, lows } = this;
    for (let index = 0; index < count; index++) {
      hasher.high = highs[index] ?? 0;
      hasher.low = lows[index] ?? 0;
      hasher.finish();
      highs[index] = highKey(hasher.high);
      lows[index] = lowKey(hasher.low);
    }
  }

  private fingerprint(state: State): void {
    this.feed(state);
    this.hasher.finish();
  }

  private feed(state: State): void {
    this.hasher.reset();
    const returned: unknown = this.model.fingerprint(state, this.hasher);
    if (returned !== undefined) checkNotAKey(returned);
  }

  private add(high: number, low: number): boolean {
    if (this.nextId === this.blockEnd) this.claimBlock();
    return this.store.visited.add(high, low);
  }

  private claimBlock(): void {
    const { at } = this.progress;
    this.progress.at = 0; // Waiting for the table to grow is not being stuck.
    this.nextId = this.store.claimBlock();
    this.blockEnd = this.nextId + BLOCK_IDS;
    this.progress.at = at;
  }

  private link(parent: number, move: number): number {
    const id = this.nextId++;
    this.store.parents[id] = parent;
    this.store.moves[id] = move;
    this.progress.count(1, 0);
    return id;
  }
}
