import type { Fact } from '../../src/core/record/facts.js';
import type { Failure } from '../../src/core/requests.js';
import { deadlineOf, type PortRequest, type Result, type StoreRequest } from '../../src/core/requests.js';
import type { Instant } from '../../src/core/time.js';
import { REPLY_TIMEOUT } from '../../src/runtime/timing.js';
import type { Actor, Flight } from './actor.js';
import { EVERY_CHANGE, FOR_STANDBYS, FOR_WORKERS, ORDINARY_CHANGE, PROGRESS } from './changes.js';
import { callCode, faultCode } from './codes.js';
import type { Fault } from './disturbance-types.js';
import type { WorldSettings } from './settings.js';
import type { World } from './world.js';

// A request's way from its sender to its landing, and what a fault does to it.

export interface ArmedFault {
  readonly fault: Fault;
  /** The requests that it has yet to take. One that lasts is done once it has taken any, and its time is up. */
  readonly left: number;
  readonly until: Instant | undefined;
}

export const NO_REPLY: Result = { kind: 'unknown', reason: 'no reply' };
export const REFUSED: Failure = { kind: 'refused', reason: 'refused by a fault' };
const BUSY: Result = { kind: 'busy', reason: 'a submit limit is reached' };

export function isForStore(request: PortRequest): request is StoreRequest {
  const { kind } = request;
  return (
    kind === 'commit' ||
    kind === 'read' ||
    kind === 'acquire' ||
    kind === 'set-labels' ||
    kind === 'release-lease' ||
    kind === 'create'
  );
}

/** A string is the first word of a stack's message. */
export function takes({ fault, until }: ArmedFault, request: PortRequest | string, now: Instant): boolean {
  if (until !== undefined && now >= until) return false;
  if (typeof request === 'string') return fault.command === request;
  if (fault.commit) return request.kind === 'commit' && request.fact.kind === fault.commit;
  return fault.call === request.kind && (!fault.part || (request.kind === 'requeue' && request.part === fault.part));
}

export function isAnsweredInTime({ is, by = 0 }: Fault, { latency }: WorldSettings): boolean {
  return (is === 'reply-late' || is === 'request-late') && by + 2 * latency < REPLY_TIMEOUT;
}

export function send(world: World, actor: Actor): void {
  const request = actor.machine.request as PortRequest;
  const { now } = world;
  const code = callCode(request.kind);
  world.onSending(actor, code);
  const fault = world.armed.length > 0 ? takeFault(world, request) : undefined;
  const lost = fault?.is === 'request-lost' || isInOutage(world, request);
  const flight: Flight = {
    id: ++world.requests,
    request,
    code,
    sender: actor.name,
    skew: actor.skew,
    byPerson: actor.isPerson,
    fault,
    landsAt: now + world.settings.latency + (fault?.is === 'request-late' ? (fault.by ?? 0) : 0),
    basis: actor.basis,
    findSentAt: actor.findSentAt,
    objectsThen: actor.objectsThen,
    executionsThen: actor.executionsThen,
    shown: actor.shown,
    callsThen: actor.callsThen,
  };
  actor.stage = 'waiting';
  actor.flightId = flight.id;
  actor.flightCode = code;
  actor.result = NO_REPLY;
  actor.due = now + REPLY_TIMEOUT;
  if (fault || lost) world.noteChange(EVERY_CHANGE);
  if (!lost) {
    if (flight.landsAt < actor.due) actor.flight = flight;
    else world.strays = [...world.strays, flight];
  }
  world.mark('call', request, code, undefined);
  if (fault) noteFault(world, flight, fault);
  world.onSent(flight, actor);
  if (world.trace) world.record({ kind: 'call', id: flight.id, actor: actor.name, request, fault, lost });
}

/** `sender` is the actor that still waits for this request, if any does. */
export function land(world: World, flight: Flight, sender: Actor | undefined): void {
  const { request, fault } = flight;
  const lost = isInOutage(world, request);
  const result = lost ? NO_REPLY : fault ? answerDespite(fault, world, flight) : answer(world, flight);
  if (sender) {
    sender.flight = undefined;
    const arrival = world.now + world.settings.latency + (fault?.is === 'reply-late' ? (fault.by ?? 0) : 0);
    if (result !== NO_REPLY && fault?.is !== 'reply-lost' && arrival < (sender.due as Instant)) {
      sender.due = arrival;
      sender.result = result;
    }
  }
  noteLanding(world, flight, lost ? undefined : result, sender);
}

/** Tells the judge and the trace. There is no `answered` in an outage. */
export function noteLanding(
  world: World,
  flight: Flight,
  answered: Result | undefined,
  sender: Actor | undefined,
): void {
  const { request, code } = flight;
  const result = answered ?? NO_REPLY;
  if (!answered || !sender) world.noteChange(EVERY_CHANGE);
  world.mark('lands', request, code, result);
  if (request.kind === 'commit' && result.kind === 'done') noteWritten(world, request.fact, sender);
  world.onLanded(flight, answered, sender);
  if (world.trace) world.record({ kind: 'lands', id: flight.id, actor: flight.sender, request, result });
}

function noteFault(world: World, flight: Flight, fault: Fault): void {
  const { request, landsAt } = flight;
  const deadline = deadlineOf(request);
  if (fault.is === 'omits') world.brokenAssumption ??= 'a Find left out objects that the scheduler knew';
  if (fault.is === 'stale') world.brokenAssumption ??= `a ${request.kind} was answered from a cache`;
  if (
    fault.is === 'request-late' &&
    deadline !== undefined &&
    landsAt + world.mostSkew >= deadline + world.settings.callBound
  ) {
    world.brokenAssumption ??= `a ${request.kind} call landed after it had expired`;
  }
  world.digest?.hasher.word(faultCode(fault.is));
}

export function answer(world: World, { request }: Flight): Result {
  if (request.kind === 'find') world.lastListing = world.scheduler.listing;
  if (!isForStore(request)) return world.scheduler.land(request, world.now);
  const { store } = world;
  const { ownership, labels } = store;
  const result = store.land(request, world.now);
  if (result.kind === 'record' && result.job === store.job) world.lastRecord = store.job;
  // Renewing a lease changes nothing that a pass could see.
  if (store.ownership.holder !== ownership.holder) world.noteChange(ORDINARY_CHANGE | FOR_STANDBYS);
  if (store.labels !== labels) world.noteChange(ORDINARY_CHANGE);
  return result;
}

function answerDespite(fault: Fault, world: World, flight: Flight): Result {
  if (fault.is === 'refused') return REFUSED;
  if (fault.is === 'busy') return BUSY;
  if (fault.is === 'omits') return { kind: 'found', objects: world.scheduler.listing.filter(({ foreign }) => foreign) };
  return (fault.is === 'stale' && cachedAnswer(world, flight.request)) || answer(world, flight);
}

function cachedAnswer({ lastListing, lastRecord }: World, request: PortRequest): Result | undefined {
  if (request.kind !== 'read') return lastListing && { kind: 'found', objects: lastListing };
  return request.job === lastRecord?.header.id ? { kind: 'record', job: lastRecord } : undefined;
}

function noteWritten(world: World, fact: Fact, sender: Actor | undefined): void {
  world.factWritten = fact.kind;
  world.digest?.fact(fact);
  const isNotCeased = fact.kind === 'cessation' && !fact.ceased;
  world.noteChange(isNotCeased ? FOR_WORKERS : ORDINARY_CHANGE);
  // If nothing has happened since its pass began, the answer is still true, and to ask again is futile.
  if (isNotCeased && sender && (sender.changesSincePassStart & PROGRESS) === 0) world.asksInVain = true;
}

export function isInOutage({ now, storeOutageUntil, schedulerOutageUntil }: World, request: PortRequest): boolean {
  if (now >= storeOutageUntil && now >= schedulerOutageUntil) return false;
  return request.kind !== 'notify' && now < (isForStore(request) ? storeOutageUntil : schedulerOutageUntil);
}

export function takeFault(world: World, request: PortRequest | string): Fault | undefined {
  const { armed, now } = world;
  const taker = armed.find((each) => takes(each, request, now));
  if (!taker?.left && !armed.some((each) => isSpent(each, now))) return taker?.fault;
  world.armed = armed.map((each) => (each === taker ? usedOnce(each) : each)).filter((each) => !isSpent(each, now));
  return taker?.fault;
}

function usedOnce({ fault, left, until }: ArmedFault): ArmedFault {
  return { fault, left: Math.max(0, left - 1), until };
}

function isSpent({ left, until }: ArmedFault, now: Instant): boolean {
  return left === 0 && (until ?? now) <= now;
}
