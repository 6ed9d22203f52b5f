import type { Breach } from '../world/settings.js';

/** A Find is all that a supervisor knows of what runs, and of how it ended. */
const RESTING_ON_FINDS = [
  ...['single-canonical', 'single-execution', 'single-checkpoint-writer', 'gate-waits', 'outcome-true'],
  ...['healthy-run-spared', 'settled-is-quiet', 'receipts-true', 'progress'],
];

/** The promises that rest on each assumption. A world that is `breaking` it is held to all the others. */
export const FORFEITS: Readonly<Record<Breach, readonly string[]>> = {
  'stale-reads': ['operations-true', 'no-starvation'],
  'stale-listings': RESTING_ON_FINDS,
  'empty-listings': RESTING_ON_FINDS,
  'late-calls': ['settled-is-quiet', 'no-restore-racing-requeue', 'hold-order', 'hold-respected'],
  'escaped-processes': ['single-checkpoint-writer', 'receipts-true'],
  'opened-gates': ['only-canonical-runs', 'single-execution'],
};

export function isForfeit(invariant: string, breach: Breach | undefined): boolean {
  return breach !== undefined && FORFEITS[breach].includes(invariant);
}
