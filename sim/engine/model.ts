import type { Hasher } from './hasher.js';

/** Stands for one drift in a list of moves. A model's own moves are the integers from 0 up to, but not, this. */
export const DRIFT = 0xffff;

/**
 * Receives one successor. `next` then belongs to the checker, which may keep it and drift it.
 * A move that changes nothing may give the very state that it was given, which is fastest.
 */
export type Visit<State> = (move: number, next: State) => void;

export type Properties<State> = Readonly<Record<string, (state: State) => boolean>>;

/** What is checked. Every function is deterministic, as states are rebuilt from their moves and never stored. */
export interface Model<State> {
  /** Never changed by the checker. */
  readonly initial: readonly State[];
  /** Visits each state that is one move away, leaving `state` as it is. A move costs one level of depth. */
  successors(state: State, visit: Visit<State>): void;
  /** The state that `successors` or `forks` gives for one move, leaving `state` as it is. Only for speed. */
  successor?(state: State, move: number): State;
  /** Feeds the hasher all that the moves, drift and properties depend on. */
  fingerprint(state: State, hasher: Hasher): void;
  /** Must hold in every state. */
  readonly properties: Properties<State>;
  /**
   * The one thing that the system does when left alone, or undefined at rest. It costs no depth, and from every
   * state it must come to rest. If the model has `copy`, it may change and return its argument (but not at rest).
   */
  drift?(state: State): State | undefined;
  /**
   * Visits the other ways in which the system may go on by itself, leaving `state` as it is. They cost no depth, like a
   * drift, but are numbered like moves, and must not share a number with one of `successors`.
   */
  forks?(state: State, visit: Visit<State>): void;
  copy?(state: State): State;
  /** Must hold in every state where `drift` gives undefined. */
  readonly atRest?: Properties<State>;
  /** Numbers of which the search finds the highest, and a way to it. A state may have none. The fingerprint must fix them. */
  readonly measures?: Readonly<Record<string, (state: State) => number | undefined>>;
  /** Drifts in a row after which the system is taken never to rest. Default 100,000. */
  readonly driftLimit?: number;
  /** Words for a move, or for DRIFT, that is about to be made from `state`. */
  describe?(state: State, move: number): string;
  /** This instance's running totals, summed over threads in the result. Rebuilding a state counts its moves again. */
  counters?(): Readonly<Record<string, number>>;
}

/** What a model's module exports as `createModel`. Each thread calls it once. */
export type ModelFactory<State, Options = undefined> = (options: Options) => Model<State> | Promise<Model<State>>;

/** A way to a state. */
export interface Path {
  /** An index into the model's `initial`. */
  readonly initial: number;
  /** The model's moves and DRIFT, in order. */
  readonly moves: readonly number[];
}

/** For each measure that any state had: its highest value, and a way to it with the fewest moves. */
export type Highest = Readonly<Record<string, Path & { readonly value: number }>>;

export type Problem =
  /** One of `properties`, or of `atRest`, is false in the last state. */
  | { readonly kind: 'always' | 'at-rest'; readonly property: string }
  /** The last state is the state after the first `cycleStart` moves, with only drifts between them. */
  | { readonly kind: 'cycle'; readonly cycleStart: number }
  /** The path ends with `driftLimit` drifts that neither rest nor repeat. */
  | { readonly kind: 'restless' }
  /** The model threw while it judged, drifted or expanded the last state. */
  | { readonly kind: 'exception'; readonly message: string; readonly stack: string }
  /** The model did not return from the last state, or from the drifts after it. */
  | { readonly kind: 'stuck' };

export type Failure = Path & Problem;

export type Stop = 'time' | 'memory' | 'interrupted';

export interface Progress {
  /** Every state with at most this many moves, forks aside, is checked; -1 before that is true of the initial states. */
  readonly depth: number;
  /** How much of the next level is done, from 0 to 1. */
  readonly fraction: number;
  readonly states: number;
  readonly seconds: number;
  /** Of the visited set and the parent links. */
  readonly bytes: number;
}

export interface Limits {
  /** The last level. Its states are checked and drifted to rest, but not expanded. Default: none. */
  readonly maxDepth?: number | undefined;
  /** Searches from each initial state in a table of its own, which saves memory if they share few states. */
  readonly apart?: boolean | undefined;
  /** In seconds. Default: none. */
  readonly timeLimit?: number | undefined;
  /** In bytes, for the visited set and the parent links. Default: 70% of the memory that is available. */
  readonly memoryLimit?: number | undefined;
  /** Seconds that the model may spend on one state before it is reported as stuck. Default 10. */
  readonly stallLimit?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Called after each level, and about ten times a second. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface CheckOptions extends Limits {
  /** A module that exports a ModelFactory named `createModel`. */
  readonly module: URL;
  /** Given to `createModel`; must survive `structuredClone`. */
  readonly options?: unknown;
  /** Worker threads; 0 keeps the search on the calling thread. Default: one for each core. */
  readonly workers?: number | undefined;
  /** Seconds of search on the calling thread before workers are worth starting. Default 0.03; 0 starts them at once. */
  readonly workersAfter?: number | undefined;
}

export interface CheckResult extends Omit<Progress, 'fraction'> {
  /** Every state up to `maxDepth` was checked and none failed. */
  readonly complete: boolean;
  /** Complete, and no deeper state exists. */
  readonly exhausted: boolean;
  /** The limit that ended the search, if one did. */
  readonly stopped: Stop | undefined;
  /** No failure has fewer moves, drifts and forks aside. */
  readonly failure: Failure | undefined;
  /** Moves, forks and drifts out of the states that were found. */
  readonly transitions: number;
  /** The number of states at each completed depth. */
  readonly levels: readonly number[];
  /** The chance that two different states shared a fingerprint, so that one of them went unexplored. */
  readonly collisionOdds: number;
  readonly counters: Readonly<Record<string, number>>;
  readonly highest: Highest;
}
