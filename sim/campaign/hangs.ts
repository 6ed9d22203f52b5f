import { DispatchError, messageOf } from '../../src/errors.js';
import { type Duration, formatDuration, SECOND } from '../../src/time.js';
import { withWatchdog } from '../check/watchdog.js';
import type { Harness } from '../world/harness.js';
import type { Violation } from '../world/trace.js';
import type { World } from '../world/world.js';

export const NO_HANG = 'no-hang';

/** An event takes microseconds. With much more than this, an endless loop that allocates would fill the heap. */
export const LONGEST_EVENT: Duration = SECOND / 2;
export const FIRST_PATIENCE: Duration = SECOND / 4;
const PATIENCE_GROWTH = 8;

/**
 * Plays one run, in which an endless loop becomes a violation of `no-hang`. A run cannot go on once it is broken off,
 * so `play` is called again, with a time limit on the event that it was at. If that event ends, the run is just long.
 */
export function catchingHangs<Result>(harness: Harness, play: () => Result): Result {
  let reached = -1;
  let suspect: number | undefined;
  let isInEvent = false;
  const guard = (world: World) => {
    reached = world.events;
    isInEvent = true;
    if (reached === suspect) takeEventWithin(LONGEST_EVENT, world);
    else world.takeEvent();
    isInEvent = false;
  };
  for (let patience: number = FIRST_PATIENCE; ; patience *= PATIENCE_GROWTH) {
    const result = withGuard(harness, guard, () => withWatchdog(patience, play));
    if (result !== 'timed out') return result;
    if (reached === suspect && !isInEvent)
      throw new HangError('An invariant or a probe never returned, between two events.');
    suspect = reached;
  }
}

class HangError extends DispatchError {}

/** A hook that throws or hangs between two events leaves no run to judge, but is a violation all the same. */
export function violationOf(error: unknown): Pick<Violation, 'invariant' | 'message'> {
  return error instanceof HangError
    ? { invariant: NO_HANG, message: error.message }
    : { invariant: 'no-crash', message: `The run threw, between two events: ${messageOf(error)}` };
}

export function takeEventWithin(limit: Duration, world: World): void {
  if (withWatchdog(limit, () => world.takeEvent()) !== 'timed out') return;
  world.halt(NO_HANG, `The code under test did not return within ${formatDuration(limit)}.`);
  world.events++;
}

export function withGuard<Result>(harness: Harness, guard: (world: World) => void, work: () => Result): Result {
  harness.guard = guard;
  try {
    return work();
  } finally {
    harness.guard = undefined;
  }
}
