import type { Instant } from '../../../src/core/time.js';
import { formatClock } from '../../world/clock.js';

/** A real job's times are dates, for which only the panel has room. */
export function withoutDate(words: string): string {
  return words.replace(/\d{4}-\d\d-\d\dT/, '');
}

export function clockOf(at: Instant): string {
  return withoutDate(formatClock(at));
}
