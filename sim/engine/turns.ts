import { FINGERPRINT_BITS } from './visited.js';

/** The search from a range of initial states, as far as it has got. */
export interface Part {
  readonly start: number;
  readonly end: number;
  readonly levels: number[];
  states: number;
  transitions: number;
  exhausted: boolean;
}

/**
 * The order in which the parts of a search get the table, and their sum. The table is emptied for each turn. Every part
 * goes to one depth before any begins again for the next, so that the first failure is still a shortest one.
 */
export class Turns {
  private readonly parts: readonly Part[];
  part: Part;
  /** The last level of this turn. */
  bound = 0;
  /** Counts the turns. */
  number = 0;

  constructor(
    initialStates: number,
    apart: boolean,
    private readonly maxDepth = Number.POSITIVE_INFINITY,
  ) {
    const size = apart ? 1 : initialStates;
    this.parts = Array.from({ length: initialStates / size }, (_, start) => ({
      ...{ start, end: start + size, levels: [] },
      ...{ states: 0, transitions: 0, exhausted: false },
    }));
    this.part = this.parts[0] as Part;
    this.next();
  }

  /** Begins the next turn, or says why there is none. */
  next(): 'bounded' | 'exhausted' | undefined {
    const { open, depth } = this;
    const part = open.find(({ levels }) => levels.length === depth + 1);
    if (!part) return 'exhausted';
    if (depth === this.maxDepth) return 'bounded';
    this.part = part;
    this.bound = open.length === 1 ? this.maxDepth : depth + 1;
    this.number++;
    return undefined;
  }

  /** The last level that every part has completed. */
  get depth(): number {
    const lengths = (parts: readonly Part[]) => parts.map(({ levels }) => levels.length);
    const { open } = this;
    return (open.length > 0 ? Math.min(...lengths(open)) : Math.max(...lengths(this.parts))) - 1;
  }

  get levels(): number[] {
    return Array.from({ length: this.depth + 1 }, (_, depth) => this.sum(({ levels }) => levels[depth] ?? 0));
  }

  /** How much of the next level is done, if this much is done of the level that the turn is making. */
  fraction(making: number, done: number): number {
    const { open, depth } = this;
    const ahead = open.filter(({ levels }) => levels.length > depth + 1).length;
    return Math.min(1, (ahead + (making > depth ? done : 0)) / Math.max(1, open.length));
  }

  get collisionOdds(): number {
    return -Math.expm1(-this.sum(({ states }) => (states * Math.max(0, states - 1)) / 2) / 2 ** FINGERPRINT_BITS);
  }

  sum(countOf: (part: Part) => number): number {
    return this.parts.reduce((sum, part) => sum + countOf(part), 0);
  }

  private get open(): Part[] {
    return this.parts.filter(({ exhausted }) => !exhausted);
  }
}
