import seedrandom from 'seedrandom';

/** All the randomness of one run. */
export class Dice {
  private readonly source: seedrandom.PRNG;

  constructor(seed: number) {
    // Cheap to seed, and even over consecutive seeds.
    this.source = seedrandom.tychei(String(seed));
  }

  /** From 0 up to, but not, 1. */
  fraction(): number {
    return this.source.quick();
  }

  chance(odds: number): boolean {
    return this.source.quick() < odds;
  }

  /** From `least` to `most`, both included. */
  between(least: number, most: number): number {
    return (least + this.source.quick() * (most - least + 1)) | 0;
  }

  /** As `between`, but as likely to be short as long on every scale. It uses no function that engines round differently. */
  span(least: number, most: number): number {
    const halvings = this.between(0, Math.clz32(least) - Math.clz32(most));
    return this.between(Math.max(least, most >> (halvings + 1)), Math.max(least, most >> halvings));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[(this.source.quick() * items.length) | 0] as Item;
  }

  /** One of the items, or, more often, undefined for the default. */
  maybe<Item>(items: readonly Item[]): Item | undefined {
    return this.chance(0.4) ? this.pick(items) : undefined;
  }
}
