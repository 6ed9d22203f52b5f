import { inspect } from 'node:util';
import { InvalidSpecError } from '../core/errors.js';
import { type Duration, MINUTE, SECOND } from '../core/time.js';

export const SUPERVISOR_DEFAULTS = { poll: 10 * SECOND, lease: MINUTE } as const;
/** How long a caller waits for a reply before it takes the result as unknown. */
export const REPLY_TIMEOUT: Duration = 10 * SECOND;

export interface Timing {
  readonly poll: Duration;
  readonly lease: Duration;
  readonly replyTimeout: Duration;
}

/** Fills in the defaults. An endless poll or lease would leave a crashed supervisor's job unattended for ever. */
export function timingOf(given: Partial<Timing>): Timing {
  const { poll = SUPERVISOR_DEFAULTS.poll, lease = SUPERVISOR_DEFAULTS.lease, replyTimeout = REPLY_TIMEOUT } = given;
  if (!(isSpan(poll) && isSpan(lease))) {
    throw new InvalidSpecError(`poll and lease must be above 0 and finite, not ${inspect(poll)} and ${inspect(lease)}`);
  }
  if (!isSpan(replyTimeout) && replyTimeout !== Number.POSITIVE_INFINITY) {
    throw new InvalidSpecError(`replyTimeout must be above 0, not ${inspect(replyTimeout)}`);
  }
  return { poll, lease, replyTimeout };
}

function isSpan(duration: Duration): boolean {
  return Number.isFinite(duration) && duration > 0;
}
