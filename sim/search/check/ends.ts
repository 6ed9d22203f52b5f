import { type Instant, SECOND } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { after, NEVER, UNDECIDED } from '../../world/clock.js';
import { nextDeadline } from '../../world/deadlines.js';
import { isIdle } from '../../world/idle.js';
import { GRID } from './delays.js';
import { endFrom, isOutage, lastMultipleOf, type OpenDelay } from './open-delays.js';

// When the open delays may end, during the wait for the next event.

export interface End {
  readonly delay: OpenDelay;
  readonly at: Instant;
}

export interface Ends {
  /** Each is the first to come: the other delays end no sooner. */
  readonly forks: readonly End[];
  /** The end that comes of itself, if nothing else is left to happen. */
  readonly last: End | undefined;
}

export const NO_ENDS: Ends = { forks: [], last: undefined };
/** Polls that fail take 15 s, and this is two of them. */
const NEAR = 30 * SECOND;

/** `selected` is what `world.select()` has just returned. */
export function endsOf(world: MachineWorld, open: readonly OpenDelay[], selected: Instant): Ends {
  const waitEnds = endOfWait(world, selected);
  if (waitEnds === world.now) return NO_ENDS;
  const capped = open.reduce((first, delay) => (delay.cap < first.cap ? delay : first));
  const until = Math.min(waitEnds, capped.cap);
  // Polls go on for ever in an outage, and so does asking whether a process has ceased.
  const marksTime = until < UNDECIDED && (world.asksInVain || open.some(isOutage));
  const due = marksTime ? nextDue(world) : world.now;
  const isNear = due === NEVER || due <= until + NEAR;
  const forks: End[] = [];
  for (const delay of open) {
    const first = endFrom(delay, world.now + 1);
    const last = Math.min(until, delay.latest - 1);
    if (first > last || (first > lastMultipleOf(delay) && !isNear)) continue;
    // An outage's end is no event, so within one wait every end comes to the same.
    for (const at of isOutage(delay) ? [first] : timesOf(world, delay, first, last, isNear)) forks.push({ delay, at });
  }
  if (capped.cap !== NEVER) {
    if (capped.cap > waitEnds) return forks.length > 0 ? { forks, last: undefined } : NO_ENDS;
    const others = forks.filter(({ delay, at }) => delay !== capped || at !== until);
    return { forks: others, last: { delay: capped, at: until } };
  }
  const isOver = until >= UNDECIDED || (due === NEVER && open.every((delay) => world.now >= lastMultipleOf(delay)));
  const last = isOver ? forks.pop() : undefined;
  return forks.length > 0 || last ? { forks, last } : NO_ENDS;
}

/** The time of the next event that is not skipped. */
function endOfWait(world: MachineWorld, selected: Instant): Instant {
  if (world.nextActor?.stage !== 'sleeping' || !isIdle(world.nextActor)) return selected;
  const ahead = world.copy();
  return ahead.advanceClock(NEVER, ahead.select()) ? ahead.now : NEVER;
}

/** Each multiple while the delay is young; later the wait's first and last, and those around each deadline. */
function timesOf(world: MachineWorld, delay: OpenDelay, first: Instant, last: Instant, isNear: boolean): Instant[] {
  const times = [first];
  let latest = first;
  const add = (from: Instant, to: Instant) => {
    for (let at = Math.max(latest + GRID, endFrom(delay, from)); at <= to && at <= last; at += GRID) {
      times.push(at);
      latest = at;
    }
  };
  add(first, lastMultipleOf(delay));
  if (!isNear || latest + GRID > last) return times;
  const { mostSkew } = world;
  for (let due = deadlineAfter(world, first); due - mostSkew - GRID <= last; due = deadlineAfter(world, due))
    add(due - mostSkew - GRID, due + GRID - 1);
  if (last < UNDECIDED - 1) add(last - 2 * GRID + 1, last);
  return times;
}

function deadlineAfter(world: MachineWorld, since: Instant): Instant {
  return world.store.job.settled ? NEVER : nextDeadline(world, since);
}

/** When something next happens or falls due, polls aside. */
function nextDue(world: MachineWorld): Instant {
  const { now } = world;
  let due = Math.min(world.scheduler.due, deadlineAfter(world, now), UNDECIDED);
  due = after(now, world.storeOutageUntil, after(now, world.schedulerOutageUntil, due));
  for (const { landsAt } of world.strays) due = Math.min(due, landsAt);
  for (const actor of world.actors) due = after(now, actor.stage === 'down' ? actor.due : actor.pausedUntil, due);
  return due === UNDECIDED ? NEVER : due;
}
