type DataKey<Value> = {
  [Key in keyof Value]-?: Value[Key] extends (...given: never[]) => unknown ? never : Key;
}[keyof Value];

/**
 * Says of each field whether the fingerprint takes it in, or else why two states that differ only in it behave alike.
 * The compiler demands a decision for each field, and a test changes each hashed one to see the fingerprint change.
 * The hashing itself is written out, since a table of functions would slow every search.
 */
export type HashPlan<Value> = Readonly<Record<DataKey<Value>, typeof HASHED | LeftOut>>;

interface LeftOut {
  readonly because: string;
}

export const HASHED = 'hashed';

export function leftOut(because: string): LeftOut {
  return { because };
}

export const CONSTANT = leftOut('it is the same in every state that comes of one configuration');
export const DERIVED = leftOut('it follows from fields that are hashed');
export const ONLY_SHOWN = leftOut('it is only shown to people');
