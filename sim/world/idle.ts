import { NOTHING_DUE } from '../../src/next/steps.js';
import { lookUp } from '../../src/record/collections.js';
import { leaseDuration, type Pass } from '../../src/supervise/pass.js';
import { CALL_DEADLINE, CESSATION_INTERVAL, type Duration, type Instant } from '../../src/time.js';
import type { Actor } from './actor.js';
import { NEVER } from './true-object.js';
import type { World } from './world.js';

// A pass that changed nothing, in a world that has not changed since, would only repeat itself until the next
// event or deadline. Those repeats are skipped, keeping the poll's phase, so that the record comes out the same.

/** Skips the idle polls before `horizon`. Returns false if nothing but idle polling remains. */
export function skipIdlePolls(world: World, horizon: Instant): boolean {
  let until = Math.min(horizon, nextRealEvent(world, isIdle));
  const asksAt = nextCessationAsking(world);
  if (until === NEVER && asksAt === NEVER) return false;
  if (!world.skipsIdlePolls) return true;
  until = Math.min(until, asksAt);
  for (const actor of world.actors) {
    if (!isIdle(world, actor)) continue;
    if (actor.stage !== 'sleeping') return true;
    if (!actor.wakeSlides) continue;
    // The sliding wake hides the real one until that is nearer, so the last passes must be real.
    const slide = CALL_DEADLINE + world.settings.callBound;
    if (slide <= periodOf(actor)) return true;
    until -= slide + actor.passTook;
  }
  // No pass is skipped that would end after another supervisor's next real one begins.
  for (let before = NEVER; before !== until; ) {
    before = until;
    for (const actor of world.actors) {
      if (isIdle(world, actor))
        until = Math.min(until, (actor.due as Instant) + passesBefore(actor, until) * periodOf(actor));
    }
  }
  for (const actor of world.actors) if (isIdle(world, actor)) skip(world, actor, passesBefore(actor, until));
  return true;
}

export function isIdle(world: World, actor: Actor): boolean {
  return actor.idleAt === changesFor(world, actor) && actor.pausedUntil <= actor.idleSince;
}

/** Asking whether a process has ceased goes on for as long as the answer is no, so alone it counts as rest. */
export function onlyAsksInVain(world: World): boolean {
  return world.futileAt === world.news && nextRealEvent(world, isIdleOrAsking) === NEVER;
}

export function isIdleOrAsking(world: World, actor: Actor): boolean {
  return isIdle(world, actor) || (actor.askingAt === world.news && actor.pausedUntil <= actor.idleSince);
}

/** The world's count of the changes that this supervisor's passes can see. */
export function changesFor(world: World, actor: Actor): number {
  return isStandingBy(actor) ? world.leaseChanges : world.changes;
}

/** The wake that the core asked for, by the true clock. */
export function wakeOf({ machine, skew, wakeSlides }: Actor): Instant {
  const { wake } = machine as Pass;
  return wake === NOTHING_DUE || wakeSlides ? NEVER : wake - skew;
}

function periodOf(actor: Actor): Duration {
  return actor.passTook + (actor.machine as Pass).settings.poll;
}

function passesBefore(actor: Actor, until: Instant): number {
  const room = until - 1 - (actor.due as Instant) - actor.passTook;
  return room < 0 ? 0 : Math.floor(room / periodOf(actor)) + 1;
}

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
}

function nextRealEvent(world: World, repeats: typeof isIdle): Instant {
  let at = world.scheduler.due;
  for (const stray of world.strays) at = Math.min(at, stray.landsAt);
  for (const actor of world.actors) {
    if (!repeats(world, actor)) {
      at = Math.min(at, actor.nextAt ?? NEVER);
    } else if (isStandingBy(actor)) {
      at = Math.min(at, after(actor.idleSince, leaseLapses(world, repeats), NEVER));
    } else {
      at = Math.min(at, wakeOf(actor), nextDeadline(world, actor.idleSince + actor.skew) - actor.skew);
    }
  }
  return at;
}

export function isStandingBy({ machine, isPerson }: Actor): boolean {
  return !isPerson && (machine as Pass).settings.owner && !(machine as Pass).lease;
}

/** When the lease runs out, unless idle polls keep renewing it. */
export function leaseLapses(world: World, repeats = isIdleOrAsking): Instant | undefined {
  const { holder, expires } = world.store.ownership;
  const isRenewed = world.actors.some(
    (actor) => actor.name === holder && repeats(world, actor) && periodOf(actor) < leaseDuration(world.settings),
  );
  return holder === undefined || isRenewed ? undefined : expires;
}

function nextCessationAsking(world: World): Instant {
  const { recoveryHold, latest } = world.store.job;
  if (!recoveryHold?.awaitsCessation || !latest?.cessation) return NEVER;
  let at = NEVER;
  for (const actor of world.actors) {
    if (!isIdle(world, actor) || isStandingBy(actor)) continue;
    at = Math.min(at, after(actor.idleSince, latest.cessation.askedAt + CESSATION_INTERVAL - actor.skew, NEVER));
  }
  return at;
}

/**
 * The first time after `since` at which anything in the record could fall due.
 * It owes nothing to the core's wake, so a core that oversleeps is still polled when it should be.
 */
export function nextDeadline({ store: { job }, scheduler }: World, since: Instant): Instant {
  const { header, latest } = job;
  const endedAt = job.cancelledAt ?? job.outcome?.at;
  let at = after(since, job.backendHold?.until, NEVER);
  at = after(since, job.recoveryHold?.until, at);
  at = after(since, job.requeuesExpire, at);
  if (endedAt !== undefined) at = after(since, endedAt + header.cleanupDeadline, at);
  for (const call of job.calls) at = after(since, call.couldLandUntil, at);
  for (const attempt of job.unresolved) at = after(since, attempt.at + header.unresolvedAge, at);
  if (latest?.firstAttemptAt !== undefined && latest.canonical === undefined) {
    at = after(since, latest.retryAt, after(since, latest.firstAttemptAt + header.unresolvedAge, at));
  }
  for (const { ref } of scheduler.objects) {
    const recorded = lookUp(job.objects, ref);
    at = after(since, recorded?.seenAt, at);
    if (recorded?.nodeLostAt !== undefined) at = after(since, recorded.nodeLostAt + header.nodeLossWindow, at);
  }
  if (latest?.canonical === undefined) return at;
  const backOffFrom = latest.end?.at ?? lookUp(job.objects, latest.canonical)?.fencedAt;
  if (backOffFrom !== undefined) for (const rule of header.plan.rules) at = after(since, backOffFrom + rule.after, at);
  return at;
}

/** The sooner of `due`, if that is after `since`, and `otherwise`. */
export function after(since: Instant, due: Instant | undefined, otherwise: Instant): Instant {
  return due !== undefined && due > since && due < otherwise ? due : otherwise;
}
