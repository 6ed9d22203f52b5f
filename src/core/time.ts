/** Epoch milliseconds. A plain number fits; a `Duration` does not. */
export type Instant = number & { readonly unit?: 'instant' };
/** Milliseconds. A plain number fits; an `Instant` does not. */
export type Duration = number & { readonly unit?: 'duration' };

export const SECOND: Duration = 1000;
export const MINUTE: Duration = 60 * SECOND;
export const HOUR: Duration = 60 * MINUTE;
export const DAY: Duration = 24 * HOUR;

/** No part of a call is sent later than this after the decision to make it. */
export const CALL_DEADLINE: Duration = 30 * SECOND;
export const CESSATION_INTERVAL: Duration = MINUTE;
export const DEFAULT_HOLD: Duration = HOUR;

const UNITS = [
  ['d', DAY],
  ['h', HOUR],
  ['m', MINUTE],
] as const;

/** Exact and short, as in `1h30m` or `2.05s`. */
export function formatDuration(duration: Duration): string {
  let left: number = duration;
  let text = '';
  for (const [name, unit] of UNITS) {
    if (left >= unit) text += `${Math.floor(left / unit)}${name}`;
    left %= unit;
  }
  return left > 0 || text === '' ? `${text}${left / SECOND}s` : text;
}
