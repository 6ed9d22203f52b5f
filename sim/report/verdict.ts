import { worstWords } from '../story/claims.js';
import type { Run } from '../story/simulate.js';
import type { Provenance } from './origin.js';

// What the terminal and the page both say of a run that passed.

export function heldWords({ world, waived }: Run): string {
  return `Every invariant${world.claims ? ' and claim' : ''}${waived.length > 0 ? ' that was judged' : ''} held.`;
}

export function timingWords({ worstCases }: Run): string[] {
  return worstCases.filter(({ longest }) => longest !== null).map(worstWords);
}

/** What the story did not get to, each with its line or step. */
export function remarkWords({ remarks }: Run, { file, lines }: Provenance): string[] {
  return remarks.map(({ message, step, claim }) => {
    const line = (claim === undefined ? lines?.steps[step] : lines?.claims[claim])?.line;
    return `note: ${line === undefined ? (claim ?? `step ${step + 1}`) : `${file}:${line}`}: ${message}`;
  });
}
