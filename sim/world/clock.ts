import type { Instant } from '../../src/core/time.js';

/** Later than anything that happens. */
export const NEVER: Instant = Number.POSITIVE_INFINITY;
/** The end of a delay whose length the checker has yet to choose. No run lasts this long. */
export const UNDECIDED: Instant = 2 ** 45;

/** The sooner of `due`, if that is after `since`, and `otherwise`. */
export function after(since: Instant, due: Instant | undefined, otherwise: Instant): Instant {
  return due !== undefined && due > since && due < otherwise ? due : otherwise;
}

/** No run lasts this long, so a later instant is a real job's. */
const FIRST_REAL_DAY = 10_000;

/** A real date in UTC, or a moment of a run, as `mm:ss.t` or `h:mm:ss.t`, with the days before it if there are any. */
export function formatClock(at: Instant): string {
  const [days, time] = [Math.floor(at / 86_400_000), new Date(at).toISOString().slice(11, 21)];
  if (days >= FIRST_REAL_DAY) return `${new Date(at).toISOString().slice(0, 21)}Z`;
  return days > 0 ? `${days}d ${time}` : time.replace(/^00:|^0/, '');
}
