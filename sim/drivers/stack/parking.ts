import type { Duration, Instant } from '../../../src/core/time.js';
import { NEVER } from '../../world/clock.js';
import { isIdle, isStandingBy, leaseLapses, nextConcern } from '../../world/idle.js';
import type { Host, SimulatedProcess, Timer } from './process.js';
import type { Shadow } from './shadow.js';
import type { StackWorld } from './stack-world.js';
import type { Entry } from './timetable.js';

// Polling through hours is most of a run. A supervisor whose last pass saw nothing new and did nothing would only repeat
// it, so its timer is taken off the timetable until its world changes or something falls due.

export interface Parking {
  readonly timer: Timer;
  /** Brings it back in time for a deadline. */
  readonly alarm: Entry | undefined;
  /** When its lease ran out, before it was made to last. */
  readonly expires: Instant | undefined;
}

/** The polls that are left out would have renewed the lease for as long as this. */
const WHILE_PARKED: Duration = 2 ** 42;

/** `timer` is the one on which the real supervisor sleeps. */
export function parkIfIdle(shadow: Shadow, timer: Timer | undefined): void {
  const { world, actor } = shadow;
  const { deployment, store, now } = world;
  if (!world.skipsIdlePolls || !timer || timer.at !== actor.due || actor.isPerson || !isIdle(actor)) return;
  const { holder, expires } = store.ownership;
  const due = isStandingBy(actor) ? (expires - now > WHILE_PARKED / 2 ? NEVER : expires) : nextConcern(world, actor);
  // One whole poll comes first, so that the sleep up to the deadline is the supervisor's own.
  const wakesAt = due - timer.delay - 1;
  if (wakesAt <= timer.at) return;
  deployment.timetable.remove(timer);
  const alarm =
    wakesAt === NEVER ? undefined : { at: wakesAt, run: () => unpark(shadow), recipient: undefined, isAwaited: false };
  if (alarm) deployment.timetable.add(alarm);
  shadow.parking = { timer, alarm, expires: holder === actor.name ? expires : undefined };
  if (holder === actor.name) renew(world, now + WHILE_PARKED);
}

/** Only a change to its world could give it anything to do. */
export function sleepsForGood({ world, actor, parking }: Shadow): boolean {
  if (world.skipsIdlePolls) return parking !== undefined && !parking.alarm;
  if (actor.stage !== 'sleeping' || actor.isPerson || !isIdle(actor)) return false;
  return isStandingBy(actor) ? leaseLapses(world) === undefined : nextConcern(world, actor) === NEVER;
}

/** Puts the timer back where the polls would have brought it. */
export function unpark(shadow: Shadow): void {
  const { world, actor, parking } = shadow;
  if (!parking) return;
  const { timer, alarm, expires } = parking;
  const { timetable } = world.deployment;
  shadow.parking = undefined;
  if (alarm) timetable.remove(alarm);
  const skipped = resume(timer, world.deployment);
  if (actor.stage === 'sleeping' && !shadow.isRung) actor.due = timer.at;
  world.skipped ||= skipped > 0;
  if (expires === undefined) return;
  // A late release, by its own process before a restart, may have ended the lease.
  if (world.store.ownership.holder === actor.name) renew(world, expires + skipped);
  for (const other of world.shadows) unpark(other);
}

/** Returns the time that the polls in between would have taken. */
export function resume(timer: Timer, { timetable, now }: Host): Duration {
  const skipped = timer.at > now ? 0 : (Math.floor((now - timer.at) / timer.delay) + 1) * timer.delay;
  timer.at += skipped;
  if ((timer.recipient as SimulatedProcess).timers.has(timer)) timetable.add(timer);
  return skipped;
}

function renew({ deployment, store, ledger, id, now }: StackWorld, expires: Instant): void {
  const holder = store.ownership.holder as string;
  store.ownership = { ...store.ownership, expires };
  ledger.leaseUntil = expires;
  deployment.instantly(async (ports) => ports.store.acquire?.(id, holder, expires - now));
}
