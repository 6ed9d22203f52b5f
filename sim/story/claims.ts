import { type Duration, formatDuration } from '../../src/core/time.js';
import { printFields } from './format/print.js';
import type { Claims, Expectation, Within } from './scenario.js';

export const CLAIM_KINDS = ['always', 'never', 'finally', 'within'] as const satisfies (keyof Claims)[];

/** `name` is its kind, and then its place if the story has several, as in `never-2`. A violation bears that name. */
export type Claim = Readonly<
  { name: string } & ({ kind: 'always' | 'never' | 'finally'; expect: Expectation } | ({ kind: 'within' } & Within))
>;

export function claimsOf(story: Claims = {}): Claim[] {
  return CLAIM_KINDS.flatMap((kind) =>
    [story[kind] ?? []].flat().map((given, index, { length }) => {
      const name = length > 1 ? `${kind}-${index + 1}` : kind;
      return (kind === 'within' ? { name, kind, ...given } : { name, kind, expect: given }) as Claim;
    }),
  );
}

/** A story's claims and nothing else, for a story that is made from it. */
export function claimsIn(story: Claims = {}): Claims {
  return Object.fromEntries(CLAIM_KINDS.flatMap((kind) => (story[kind] ? [[kind, story[kind]]] : [])));
}

export function isClaimName(name: string): boolean {
  return CLAIM_KINDS.some((kind) => name.replace(/-\d+$/, '') === kind);
}

export function hasClaim(story: Claims, name: string): boolean {
  return claimsOf(story).some((claim) => claim.name === name);
}

export function expectationsOf(claims: readonly Claim[]): Expectation[] {
  return claims.flatMap((claim) => (claim.kind === 'within' ? [claim.of, claim.expect] : [claim.expect]));
}

export function readsAny(claims: readonly Claim[], ...keys: (keyof Expectation)[]): boolean {
  return expectationsOf(claims).some((expectation) => keys.some((key) => expectation[key] !== undefined));
}

/** As it is written in a file. */
export function claimWords(claim: Claim): string {
  const fields = claim.kind === 'within' ? { of: claim.of, for: claim.for, expect: claim.expect } : claim.expect;
  return `${claim.kind}: ${printFields(fields)}`;
}

/** How long a `within` took at worst. */
export interface Timing {
  /** Its name. */
  readonly claim: string;
  readonly words: string;
  /** Null if its `of` never came about. */
  readonly longest: Duration | null;
}

/** One for each `within`. */
export function timingsOf(claims: readonly Claim[], longestOf: (name: string) => Duration | undefined): Timing[] {
  return claims.flatMap((claim) =>
    claim.kind === 'within'
      ? [{ claim: claim.name, words: claimWords(claim), longest: longestOf(claim.name) ?? null }]
      : [],
  );
}

export function worstWords({ words, longest }: Timing): string {
  return longest === null
    ? `${words} checked nothing: its "of" never came about`
    : `${words} took ${formatDuration(longest)} at the longest`;
}
