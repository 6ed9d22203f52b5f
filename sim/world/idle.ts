import { NOTHING_DUE } from '../../src/core/next/steps.js';
import type { Pass } from '../../src/core/supervise/pass.js';
import { leaseDuration } from '../../src/core/supervise/pass.js';
import type { Duration, Instant } from '../../src/core/time.js';
import { CALL_DEADLINE, CESSATION_INTERVAL } from '../../src/core/time.js';
import type { Actor } from './actor.js';
import { FOR_STANDBYS, FOR_WORKERS, ORDINARY_CHANGE, PROGRESS } from './changes.js';
import { after, NEVER } from './clock.js';
import { nextDeadline } from './deadlines.js';
import type { World } from './world.js';

// A supervisor is idle if nothing that concerns it has changed since its last pass began. Each further pass would
// repeat that one, so they are skipped up to the next real event. The poll keeps its phase, so the record is the same.

export function isStandingBy({ machine, isPerson }: Actor): boolean {
  return !isPerson && (machine as Pass).settings.owner && !(machine as Pass).lease;
}

export function concernsOf(actor: Actor): number {
  return isStandingBy(actor) ? FOR_STANDBYS : FOR_WORKERS;
}

export function lastPassWasIdle(actor: Actor): boolean {
  return (actor.changesSinceLastPassStart & concernsOf(actor)) === 0;
}

export function isIdle(actor: Actor): boolean {
  return lastPassWasIdle(actor) && actor.pausedUntil <= actor.idleSince;
}

/** Idle, but for asking whether a process has ceased. */
export function isIdleOrAsking(actor: Actor): boolean {
  return isIdle(actor) || ((actor.changesSinceLastPassStart & PROGRESS) === 0 && actor.pausedUntil <= actor.idleSince);
}

export function notePassStart(actor: Actor, now: Instant): void {
  actor.passStart = now;
  // A pass that leaves calls out, or that may have to get the lease first, is unlike those that follow it.
  const leavesCallsOut = (actor.machine as Pass).slowCalls !== undefined;
  actor.changesSincePassStart = leavesCallsOut ? ORDINARY_CHANGE : isStandingBy(actor) ? FOR_WORKERS : 0;
}

/** Returns true if the supervisor has just become idle. */
export function notePassEnd(actor: Actor, now: Instant): boolean {
  const wasIdle = lastPassWasIdle(actor);
  actor.changesSinceLastPassStart = actor.changesSincePassStart;
  const isNowIdle = lastPassWasIdle(actor);
  if (isNowIdle || (actor.changesSincePassStart & PROGRESS) === 0) actor.idleSince = actor.passStart;
  if (wasIdle || !isNowIdle) return false;
  actor.idlePassTakes = now - actor.passStart;
  return true;
}

/** Asking whether a process has ceased goes on for as long as the answer is no, so alone it counts as rest. */
export function onlyPollsForCessation(world: World): boolean {
  return world.asksInVain && nextRealEvent(world, isIdleOrAsking) === NEVER;
}

/** When anything next happens but idle polling, and asking in vain whether a process has ceased. */
export function nextChange(world: World): Instant {
  return world.asksInVain ? nextRealEvent(world, isIdleOrAsking) : endOfIdling(world, world.actors.filter(isIdle));
}

function endOfIdling(world: World, idlers: readonly Actor[]): Instant {
  let until = nextRealEvent(world, isIdle);
  for (const actor of idlers) if (!isStandingBy(actor)) until = Math.min(until, nextAsking(world, actor));
  return until;
}

/** Skips the idle polls before `horizon`. Returns false if nothing but idle polling remains. */
export function skipIdlePolls(world: World, horizon: Instant): boolean {
  const idlers = world.actors.filter(isIdle);
  let until = Math.min(horizon, endOfIdling(world, idlers));
  if (until === NEVER) return false;
  if (!world.skipsIdlePolls) return true;
  for (const actor of idlers) {
    if (actor.stage !== 'sleeping') return true;
    if (!actor.wakeSlides) continue;
    // Without a Requeuer each pass asks to wake for a call that it never makes, which can hide a later deadline.
    const slide = CALL_DEADLINE + world.settings.callBound;
    if (slide <= periodOf(actor)) return true;
    until -= slide + actor.idlePassTakes;
  }
  // No pass is skipped that would end after another supervisor's next real one begins.
  for (let before = NEVER; before !== until; ) {
    before = until;
    for (const actor of idlers)
      until = Math.min(until, (actor.due as Instant) + passesBefore(actor, until) * periodOf(actor));
  }
  for (const actor of idlers) skip(world, actor, passesBefore(actor, until));
  return true;
}

/** The wake that the core asked for, by the true clock. */
export function wakeOf({ machine, skew, wakeSlides }: Actor): Instant {
  const { wake } = machine as Pass;
  return wake === NOTHING_DUE || wakeSlides ? NEVER : wake - skew;
}

/** When the lease runs out, unless idle polls keep renewing it. */
export function leaseLapses(world: World, repeats = isIdleOrAsking): Instant | undefined {
  const { holder, expires } = world.store.ownership;
  const isRenewed = world.actors.some(
    (actor) => actor.name === holder && repeats(actor) && periodOf(actor) < leaseDuration(world.settings),
  );
  return holder === undefined || isRenewed ? undefined : expires;
}

/** The next event that is not a poll of a supervisor that `repeats` itself. */
function nextRealEvent(world: World, repeats: typeof isIdle): Instant {
  let at = world.scheduler.due;
  for (const stray of world.strays) at = Math.min(at, stray.landsAt);
  for (const actor of world.actors) {
    if (!repeats(actor)) at = Math.min(at, actor.nextAt ?? NEVER);
    else if (isStandingBy(actor)) at = after(actor.idleSince, leaseLapses(world, repeats), at);
    else at = Math.min(at, nextDue(world, actor));
  }
  return at;
}

/** When something next falls due for a supervisor at work that is idle. */
export function nextConcern(world: World, actor: Actor): Instant {
  return Math.min(nextDue(world, actor), nextAsking(world, actor));
}

function nextDue(world: World, actor: Actor): Instant {
  return Math.min(wakeOf(actor), nextDeadline(world, actor.idleSince + actor.skew) - actor.skew);
}

function nextAsking({ store: { job } }: World, actor: Actor): Instant {
  const asked = job.recoveryHold?.awaitsCessation ? job.latest?.cessation : undefined;
  return asked ? after(actor.idleSince, asked.askedAt + CESSATION_INTERVAL - actor.skew, NEVER) : NEVER;
}

function periodOf(actor: Actor): Duration {
  return actor.idlePassTakes + (actor.machine as Pass).settings.poll;
}

function passesBefore(actor: Actor, until: Instant): number {
  const room = until - 1 - (actor.due as Instant) - actor.idlePassTakes;
  return room < 0 ? 0 : Math.floor(room / periodOf(actor)) + 1;
}

/** All that those passes would have done is renew the lease. */
function skip(world: World, actor: Actor, passes: number): void {
  if (passes === 0) return;
  const { store, settings } = world;
  const period = periodOf(actor);
  actor.idleSince = (actor.due as Instant) + (passes - 1) * period;
  actor.due = Math.min(actor.idleSince + period, wakeOf(actor));
  world.skipped = true;
  const { holder, epoch } = store.ownership;
  if (holder === actor.name)
    store.ownership = { holder, epoch, expires: actor.idleSince + settings.latency + leaseDuration(settings) };
  world.onPollsSkipped(actor);
}
