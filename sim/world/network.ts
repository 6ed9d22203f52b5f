import { REPLY_TIMEOUT } from '../../src/drive/driver.js';
import { deadlineOf, type PortRequest, type Result, type StoreRequest } from '../../src/drive/requests.js';
import { isEvidence } from '../../src/record/facts.js';
import type { Instant } from '../../src/time.js';
import type { Fault } from '../scenario/scenario.js';
import type { Actor, Flight } from './actor.js';
import { callCode, factCode, faultCode } from './codes.js';
import { landCall } from './scheduler-calls.js';
import type { World } from './world.js';

// A request's way from its sender to its landing, and what a fault does to it.

export interface ArmedFault {
  readonly fault: Fault;
  readonly left: number;
}

export const NO_REPLY: Result = { kind: 'unknown', reason: 'no reply' };
const FIND = callCode('find');
const STOP_JOB = callCode('stop-job');
const REFUSED: Result = { kind: 'refused', reason: 'refused by a fault' };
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

export function matches(fault: Fault, request: PortRequest): boolean {
  if (fault.commit) return request.kind === 'commit' && request.fact.kind === fault.commit;
  return fault.call === request.kind && (!fault.part || (request.kind === 'requeue' && request.part === fault.part));
}

export function send(world: World, actor: Actor): void {
  const request = actor.machine.request as PortRequest;
  const { now } = world;
  const code = callCode(request.kind);
  if (code === FIND) actor.basis = actor.revisionRead;
  if (isLook(code, actor)) {
    actor.findSentAt = now + actor.skew;
    actor.callsThen = world.ledger.calls;
    actor.objectsThen = 0;
  }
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
    callsThen: actor.callsThen,
  };
  actor.stage = 'waiting';
  actor.flightId = flight.id;
  actor.flightCode = code;
  actor.result = NO_REPLY;
  actor.due = now + REPLY_TIMEOUT;
  if (fault || lost) world.stir();
  if (!lost) {
    if (flight.landsAt < actor.due) actor.flight = flight;
    else world.strays = [...world.strays, flight];
  }
  world.mark('call', request, code, undefined);
  world.watch(world.harness.watchers.call[code], flight, actor);
  if (fault) noteFault(world, flight, fault);
  if (world.trace) world.record({ kind: 'call', id: flight.id, actor: actor.name, request, fault, lost });
}

/** `sender` is the actor that still waits for this request, if any does. */
export function land(world: World, flight: Flight, sender: Actor | undefined): void {
  const { request, fault, code } = flight;
  const lost = isInOutage(world, request);
  const result = lost ? NO_REPLY : fault ? answerDespite(fault, world, flight) : answer(world, flight);
  if (lost || !sender) world.stir();
  world.mark('lands', request, code, result);
  if (sender) {
    sender.flight = undefined;
    if (isLook(code, sender)) sender.objectsThen = world.scheduler.serial;
    const arrival = world.now + world.settings.latency + (fault?.is === 'reply-late' ? (fault.by ?? 0) : 0);
    if (!lost && fault?.is !== 'reply-lost' && arrival < (sender.due as Instant)) {
      sender.due = arrival;
      sender.result = result;
    }
  }
  if (request.kind === 'commit' && result.kind === 'done') written(world, flight, request.fact, sender);
  if (!lost) {
    world.watch(world.harness.watchers.lands[code], flight, result);
    world.ledger.landed(request, result);
  }
  if (world.trace) world.record({ kind: 'lands', id: flight.id, actor: flight.sender, request, result });
}

/** A supervisor decides on its Find, and a person's receipt rests on the stop by name. */
function isLook(code: number, { isPerson }: Actor): boolean {
  return code === (isPerson ? STOP_JOB : FIND);
}

function noteFault(world: World, flight: Flight, fault: Fault): void {
  const { request, landsAt, code } = flight;
  const deadline = deadlineOf(request);
  if (fault.is === 'omits') world.brokenAssumption ??= 'a Find left out objects that the scheduler knew';
  if (
    fault.is === 'request-late' &&
    deadline !== undefined &&
    landsAt + world.mostSkew >= deadline + world.settings.callBound
  ) {
    world.brokenAssumption ??= `a ${request.kind} call landed after it had expired`;
  }
  world.digest?.hasher.word(faultCode(fault.is));
  world.watch(world.harness.watchers.faulted[code], flight);
}

function answer(world: World, { request }: Flight): Result {
  if (!isForStore(request)) return landCall(world.scheduler, request, world.now);
  const { store } = world;
  const { ownership, labels } = store;
  const result = store.land(request, world.now);
  // Renewing a lease changes nothing that a pass could see.
  if (store.ownership.holder !== ownership.holder) world.leaseChanges--;
  if (store.ownership.holder !== ownership.holder || store.labels !== labels) world.noteChange();
  return result;
}

function answerDespite(fault: Fault, world: World, flight: Flight): Result {
  if (fault.is === 'refused') return REFUSED;
  if (fault.is === 'busy') return BUSY;
  if (fault.is === 'omits') return { kind: 'found', objects: world.scheduler.listing.filter(({ foreign }) => foreign) };
  return answer(world, flight);
}

function written(
  world: World,
  flight: Flight,
  fact: (StoreRequest & { kind: 'commit' })['fact'],
  sender: Actor | undefined,
): void {
  const code = factCode(fact.kind);
  const callsBefore = world.ledger.calls;
  world.factWritten = fact.kind;
  world.digest?.fact(fact, code);
  if (flight.byPerson) {
    for (const actor of world.actors) {
      if ('author' in actor.machine && 'operation' in fact && actor.machine.author.operation === fact.operation)
        actor.applied++;
    }
  }
  world.watch(world.harness.watchers.commit[code], fact, flight);
  world.ledger.written(fact, world);
  if (fact.kind === 'cessation' && !fact.ceased) world.noteNotCeased(sender?.newsAtStart === world.news);
  else world.noteChange();
  if (!sender) return;
  sender.basis++;
  if (isEvidence(fact)) return;
  sender.decision = fact;
  if (world.ledger.calls !== callsBefore) sender.callsThen = [...sender.callsThen, ...world.ledger.calls.slice(-1)];
}

function isInOutage({ now, storeOutageUntil, schedulerOutageUntil }: World, request: PortRequest): boolean {
  if (now >= storeOutageUntil && now >= schedulerOutageUntil) return false;
  return request.kind !== 'notify' && now < (isForStore(request) ? storeOutageUntil : schedulerOutageUntil);
}

function takeFault(world: World, request: PortRequest): Fault | undefined {
  for (const [index, { fault, left }] of world.armed.entries()) {
    if (!matches(fault, request)) continue;
    world.armed = left > 1 ? world.armed.with(index, { fault, left: left - 1 }) : world.armed.toSpliced(index, 1);
    return fault;
  }
  return undefined;
}
