import type { Path } from './model.js';
import { SLOT_BYTES, TAIL_SLOTS, Visited } from './visited.js';

/** Ids are claimed in blocks, so that threads seldom meet and a state's siblings stay next to it. */
export const BLOCK_IDS = 512;

const LINK_BYTES = 6;
const FIRST_CAPACITY = 4096;
/** Node 20 lets no buffer grow past 4 GiB. */
const LARGEST_CAPACITY = 2 ** 32 / SLOT_BYTES - TAIL_SLOTS;
const LOAD = 0.75;
/** A table that can grow no more is filled further. */
const LAST_LOAD = 0.875;

const [NEXT_ID, CURSOR, CAPACITY, WORKING, GROWING, STOP, CONTROL_WORDS] = [0, 1, 2, 3, 4, 5, 6];

/** All that threads share. The buffers reserve addresses for their largest size, and take memory as they grow. */
export interface Memory {
  readonly control: Int32Array;
  readonly table: SharedArrayBuffer;
  readonly parents: SharedArrayBuffer;
  readonly moves: SharedArrayBuffer;
  readonly lastCapacity: number;
}

export class OutOfRoom extends Error {}

export function allocate(limitBytes: number): Memory {
  const affordable = Math.floor((limitBytes - TAIL_SLOTS * SLOT_BYTES) / (SLOT_BYTES + LINK_BYTES * LAST_LOAD));
  const lastCapacity = Math.max(0, Math.min(LARGEST_CAPACITY, affordable));
  const reserve = (maxByteLength: number) => new SharedArrayBuffer(0, { maxByteLength });
  const memory = {
    control: new Int32Array(new SharedArrayBuffer(4 * CONTROL_WORDS)),
    table: reserve((lastCapacity + TAIL_SLOTS) * SLOT_BYTES),
    parents: reserve(4 * lastCapacity),
    moves: reserve(2 * lastCapacity),
    lastCapacity,
  };
  memory.control[NEXT_ID] = 1;
  resize(memory, Math.min(FIRST_CAPACITY, lastCapacity));
  return memory;
}

function roomAt(memory: Memory, capacity: number): number {
  return Math.floor(capacity * (capacity === memory.lastCapacity ? LAST_LOAD : LOAD));
}

function resize(memory: Memory, capacity: number): void {
  try {
    memory.table.grow((capacity + TAIL_SLOTS) * SLOT_BYTES);
    memory.parents.grow(4 * roomAt(memory, capacity));
    memory.moves.grow(2 * roomAt(memory, capacity));
  } catch (cause) {
    throw new OutOfRoom('The system refused more memory.', { cause });
  }
  Atomics.store(memory.control, CAPACITY, capacity);
}

/**
 * One thread's view of the visited set and of the log that links each state to its parent.
 * Ids start at 1 and a child's is above its parent's. The parent of initial state i is ~i; that of an unused id is 0.
 */
export class Store {
  visited: Visited;
  parents = new Int32Array(new SharedArrayBuffer(0));
  moves = new Uint16Array(new SharedArrayBuffer(0));
  private readonly control: Int32Array;
  private mostIds = 0;

  constructor(readonly memory: Memory) {
    this.control = memory.control;
    this.visited = new Visited(memory.table, 0);
    this.refresh();
  }

  get nextId(): number {
    return Atomics.load(this.control, NEXT_ID);
  }

  get bytes(): number {
    const ids = Math.max(this.mostIds, this.nextId);
    return this.memory.table.byteLength + LINK_BYTES * Math.min(ids, this.memory.moves.byteLength / 2);
  }

  /** The first item of the level that no thread has taken. */
  get cursor(): number {
    return Atomics.load(this.control, CURSOR);
  }

  set cursor(item: number) {
    Atomics.store(this.control, CURSOR, item);
  }

  get stopping(): boolean {
    return Atomics.load(this.control, STOP) !== 0;
  }

  stop(): void {
    Atomics.store(this.control, STOP, 1);
  }

  /** Forgets every state, and keeps the room. No thread may be at work. */
  clear(): void {
    this.refresh();
    this.visited.clear();
    this.parents.fill(0, 0, this.nextId);
    this.mostIds = Math.max(this.mostIds, this.nextId);
    Atomics.store(this.control, NEXT_ID, 1);
  }

  take(items: number): number {
    return Atomics.add(this.control, CURSOR, items);
  }

  /** The visited set may be used only between `enter` and `leave`; it grows when no thread is between them. */
  enter(): void {
    Atomics.add(this.control, WORKING, 1);
    while (Atomics.load(this.control, GROWING) !== 0) {
      this.leave();
      Atomics.wait(this.control, GROWING, 1);
      Atomics.add(this.control, WORKING, 1);
    }
    this.refresh();
  }

  leave(): void {
    if (Atomics.sub(this.control, WORKING, 1) === 1) Atomics.notify(this.control, WORKING);
  }

  /** Gives the first id of a new block, having made room for all of its states. */
  claimBlock(): number {
    const first = Atomics.add(this.control, NEXT_ID, BLOCK_IDS);
    while (first + BLOCK_IDS > this.parents.length) {
      if (this.visited.capacity === this.memory.lastCapacity) throw new OutOfRoom();
      this.leave();
      try {
        if (Atomics.compareExchange(this.control, GROWING, 0, 1) === 0) this.growAlone();
      } finally {
        this.enter();
      }
    }
    return first;
  }

  /** Gives back the rest of a block if it is the last, so that many small levels waste nothing. */
  release(firstUnused: number, blockEnd: number): void {
    Atomics.compareExchange(this.control, NEXT_ID, blockEnd, firstUnused);
  }

  pathTo(id: number): Path {
    this.refresh();
    const moves: number[] = [];
    let at = id;
    for (; at > 0; at = this.parents[at] ?? 0) moves.push(this.moves[at] ?? 0);
    moves.pop(); // The link from an initial state to its index is no move.
    return { initial: ~at, moves: moves.reverse() };
  }

  private growAlone(): void {
    const { control, memory, visited: smaller } = this;
    try {
      for (let working = Atomics.load(control, WORKING); working !== 0; working = Atomics.load(control, WORKING)) {
        Atomics.wait(control, WORKING, working);
      }
      if (Atomics.load(control, CAPACITY) !== smaller.capacity) return;
      resize(memory, Math.min(2 * smaller.capacity, memory.lastCapacity));
      this.refresh();
      this.visited.spreadFrom(smaller);
    } finally {
      Atomics.store(control, GROWING, 0);
      Atomics.notify(control, GROWING);
    }
  }

  private refresh(): void {
    const { memory } = this;
    const capacity = Atomics.load(this.control, CAPACITY);
    if (capacity === this.visited.capacity) return;
    this.visited = new Visited(memory.table, capacity);
    this.parents = new Int32Array(memory.parents, 0, roomAt(memory, capacity));
    this.moves = new Uint16Array(memory.moves, 0, roomAt(memory, capacity));
  }
}
