import { ModelError } from './model-error.js';

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);

/**
 * A fast 64-bit hash, not a cryptographic one, in two 32-bit lanes so that it needs no BigInt.
 * It sees only a run of words: feed a list's length before its items, and a union's tag before its fields.
 */
export class Hasher {
  /** The upper half of the hash, after `finish`. */
  high = 0x243f6a88;
  /** The lower half of the hash, after `finish`. */
  low = 0x13198a2e;

  reset(): void {
    this.high = 0x243f6a88;
    this.low = 0x13198a2e;
  }

  /** Feeds a 32-bit integer. Higher bits and fractions are lost: use `number` for those. */
  word(word: number): void {
    if (typeof word !== 'number' && typeof word !== 'boolean') refuse('word', word);
    let high = Math.imul(this.high ^ word, 0x9e3779b1);
    high ^= high >>> 15;
    const low = Math.imul((this.low + high) | 0, 0x85ebca77);
    this.high = high;
    this.low = low ^ (low >>> 13);
  }

  /** Feeds any number, whole. */
  number(value: number): void {
    if (typeof value !== 'number' && typeof value !== 'boolean') refuse('number', value);
    float[0] = value + 0; // The sum turns -0 into 0.
    this.word(floatWords[0] ?? 0);
    this.word(floatWords[1] ?? 0);
  }

  flag(value: boolean): void {
    this.word(value ? 1 : 0);
  }

  text(value: string): void {
    if (typeof value !== 'string') refuse('text', value);
    this.word(value.length);
    for (let index = 0; index < value.length; index++) this.word(value.charCodeAt(index));
  }

  /** Spreads every input bit over `high` and `low`. */
  finish(): void {
    const low = avalanche((this.low + this.high) | 0);
    this.high = avalanche(this.high ^ low);
    this.low = low;
  }

  /** The hash so far as 16 hexadecimal digits. Feeding may go on afterwards. */
  digest(): string {
    return this.value().toString(16).padStart(16, '0');
  }

  /** The same as a number. */
  value(): bigint {
    const { high, low } = this;
    this.finish();
    const value = (BigInt(this.high >>> 0) << 32n) | BigInt(this.low >>> 0);
    this.high = high;
    this.low = low;
    return value;
  }
}

/** All values of a wrong type would hash alike, and so hide states. */
function refuse(method: string, value: unknown): never {
  const given = value === undefined || value === null ? value : `a value of type ${typeof value}`;
  throw new ModelError(`hasher.${method} takes ${method === 'text' ? 'a string' : 'a number'}, not ${given}.`);
}

/** MurmurHash3's finaliser. */
function avalanche(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}
