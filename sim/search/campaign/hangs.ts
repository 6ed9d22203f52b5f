import { DispatchError, messageOf } from '../../../src/core/errors.js';
import { type Duration, formatDuration, SECOND } from '../../../src/core/time.js';
import type { Harness } from '../../drivers/machines/harness.js';
import { noteBreakOff } from '../../drivers/stack/process.js';
import { withWatchdog } from '../../engine/watchdog.js';
import type { Violation } from '../../judge/hooks.js';
import type { JudgedWorld } from '../../judge/judged-world.js';
import { SetupError, takeBrokenOffProbe } from '../../judge/own-hooks.js';

export const NO_HANG = 'no-hang';

/** An event takes microseconds. With much more than this, an endless loop that allocates would fill the heap. */
export const LONGEST_EVENT: Duration = SECOND / 2;
export const FIRST_TIME_LIMIT: Duration = SECOND / 4;
const TIME_LIMIT_GROWTH = 8;
/** A run that has got this far is a long one, and each playing of it that is broken off is wasted. */
const MANY_EVENTS = 10_000;

/** A time limit on work that may play a stack, which then has to recover. */
export function breakingOffAfter<Result>(limit: Duration, work: () => Result): Result | 'timed out' {
  const result = withWatchdog(limit, work);
  if (result === 'timed out') noteBreakOff();
  return result;
}

/** For work that can begin again. It gets more time if a busy machine kept it from using what it had. */
export function breakingOffAfterUsing<Result>(limit: Duration, work: () => Result): Result | 'timed out' {
  for (const stretch of [1, 4, 16]) {
    const before = process.cpuUsage();
    const result = breakingOffAfter(stretch * limit, work);
    const { user, system } = process.cpuUsage(before);
    if (result !== 'timed out' || (user + system) / 1000 >= 0.8 * limit) return result;
  }
  return 'timed out';
}

/**
 * Plays one run, in which an endless loop becomes a violation of `no-hang`. A run cannot go on once it is broken off,
 * so `play` is called again, with a time limit on the event that it was at. If that event ends, the run is just long.
 */
export function catchingHangs<Result>(harness: Harness, play: () => Result): Result {
  let reached = -1;
  let suspect: number | undefined;
  let isInEvent = false;
  const guard = (world: JudgedWorld) => {
    reached = world.position();
    isInEvent = true;
    if (reached === suspect) takeEventWithin(LONGEST_EVENT, world);
    else world.takeEvent();
    isInEvent = false;
  };
  for (let timeLimit: number = FIRST_TIME_LIMIT; ; timeLimit *= TIME_LIMIT_GROWTH ** (reached > MANY_EVENTS ? 2 : 1)) {
    const result = withGuard(harness, guard, () => breakingOffAfterUsing(timeLimit, play));
    if (result !== 'timed out') return result;
    const probe = takeBrokenOffProbe();
    if (reached === suspect && !isInEvent)
      throw probe === undefined ? new HangError('An invariant never returned, between two events.') : hungProbe(probe);
    suspect = reached;
  }
}

class HangError extends DispatchError {}

function hungProbe(name: string): SetupError {
  return new SetupError(`the probe ${name} never returned`);
}

/** A hook that throws or hangs between two events leaves no run to judge, but is a violation all the same. */
export function violationOf(error: unknown): Pick<Violation, 'invariant' | 'message'> {
  if (error instanceof SetupError) throw error;
  return error instanceof HangError
    ? { invariant: NO_HANG, message: error.message }
    : { invariant: 'no-crash', message: `The run threw, between two events: ${messageOf(error)}` };
}

export function takeEventWithin(limit: Duration, world: JudgedWorld): void {
  if (breakingOffAfter(limit, () => world.takeEvent()) !== 'timed out') return;
  const probe = takeBrokenOffProbe();
  if (probe !== undefined) throw hungProbe(probe);
  world.halt(NO_HANG, `The code under test did not return within ${formatDuration(limit)}.`);
  world.events++;
}

export function withGuard<Result>(harness: Harness, guard: (world: JudgedWorld) => void, work: () => Result): Result {
  harness.guard = guard;
  try {
    return work();
  } finally {
    harness.guard = undefined;
  }
}
