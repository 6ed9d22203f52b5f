/** Slots after the last home slot, so that a probe never wraps round. */
export const TAIL_SLOTS = 1024;
export const SLOT_BYTES = 8;
export const FINGERPRINT_BITS = 63;

const RESTS = 1;
const SPREAD_SLOTS = 4096;
const PROBE_WORDS = 6;

/** The words of a fingerprint as a slot holds them: never 0, which means empty, and leaving room for RESTS. */
export const highKey = (high: number): number => high || 1;
export const lowKey = (low: number): number => low & ~RESTS || 2;

/**
 * One thread's view of the shared set of fingerprints: open addressing with linear probing, and no lock.
 * A slot is taken by swapping in its high word, and the low word follows. As keys are written only once,
 * a plain read is either right or 0, so only a 0 needs an atomic operation.
 */
export class Visited {
  private readonly words: Int32Array;
  private readonly scale: number;

  constructor(
    buffer: SharedArrayBuffer,
    readonly capacity: number,
  ) {
    this.words = new Int32Array(buffer, 0, 2 * (capacity + TAIL_SLOTS));
    this.scale = capacity / 2 ** 32;
  }

  /** Reads the home slot of each key. The reads are independent, so their cache misses overlap. */
  prefetch(highs: Int32Array, count: number): number {
    const { words } = this;
    let sum = 0;
    for (let index = 0; index < count; index++) {
      const at = this.home(highs[index] ?? 0);
      // A probe often runs on into the next cache line.
      sum ^= (words[at] ?? 0) ^ (words[at + PROBE_WORDS] ?? 0);
    }
    return sum;
  }

  /** Says whether the key is new. Of several threads that add one key, exactly one is told so. */
  add(high: number, low: number): boolean {
    const { words } = this;
    for (let at = this.home(high); ; at += 2) {
      const found = words[at] || Atomics.compareExchange(words, at, 0, high);
      if (found === 0) {
        words[at + 1] = low;
        return true;
      }
      if (found === high && this.lowAt(at) === low) return false;
    }
  }

  clear(): void {
    this.words.fill(0);
  }

  has(high: number, low: number): boolean {
    return this.find(high, low) >= 0;
  }

  /** Whether drift from this state is known to come to rest. */
  rests(high: number, low: number): boolean {
    const at = this.find(high, low);
    return at >= 0 && ((this.words[at + 1] ?? 0) & RESTS) !== 0;
  }

  markRests(high: number, low: number): void {
    const at = this.find(high, low);
    if (at >= 0) this.words[at + 1] = low | RESTS;
  }

  /**
   * Moves the keys of a smaller table, in the same buffer, to their new slots. No other thread may be at work.
   * Homes only move up, so going down by whole clusters never disturbs a key that has yet to move.
   */
  spreadFrom(smaller: Visited): void {
    const { words } = this;
    let moving = new Int32Array(4 * SPREAD_SLOTS);
    for (let end = smaller.words.length; end > 0; ) {
      let start = Math.max(0, end - 2 * SPREAD_SLOTS);
      while (start > 0 && words[start - 2] !== 0) start -= 2;
      if (moving.length < end - start) moving = new Int32Array(end - start);
      this.place(moving, this.lift(start, end, moving));
      end = start;
    }
  }

  /** Empties a range into `keys`. On shared memory a loop is several times faster than `set` and `fill`. */
  private lift(start: number, end: number, keys: Int32Array): number {
    const { words } = this;
    let length = 0;
    for (let at = start; at < end; at += 2) {
      const high = words[at] ?? 0;
      keys[length] = high;
      keys[length + 1] = words[at + 1] ?? 0;
      words[at] = words[at + 1] = 0;
      length += 2 * Number(high !== 0);
    }
    return length;
  }

  private place(keys: Int32Array, length: number): void {
    const { words } = this;
    for (let index = 0; index < length; index += 2) {
      const high = keys[index] ?? 0;
      let at = this.home(high);
      while (words[at]) at += 2;
      words[at] = high;
      words[at + 1] = keys[index + 1] ?? 0;
    }
  }

  private home(high: number): number {
    return ((high >>> 0) * this.scale) << 1;
  }

  private find(high: number, low: number): number {
    for (let at = this.home(high); this.words[at]; at += 2) {
      if (this.words[at] === high && this.lowAt(at) === low) return at;
    }
    return -1;
  }

  private lowAt(at: number): number {
    let low = this.words[at + 1] ?? 0;
    // The thread that took the slot is about to write it.
    while (low === 0) low = Atomics.load(this.words, at + 1);
    return low & ~RESTS;
  }
}
