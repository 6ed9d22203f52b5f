import type { PortRequest, Result } from '../../src/drive/requests.js';
import type { Operation } from '../../src/operate/operation.js';
import type { Lease } from '../../src/ports.js';
import { lookUp } from '../../src/record/collections.js';
import type { Fact } from '../../src/record/facts.js';
import type { Job } from '../../src/record/job.js';
import { isCurrent } from '../../src/stores/lease.js';
import type { Pass } from '../../src/supervise/pass.js';
import type { Instant } from '../../src/time.js';
import type { OpenCall } from '../invariants/ledger.js';
import type { Fault } from '../scenario/scenario.js';
import type { Actor, Flight, Stage, Witness } from '../world/actor.js';
import { callCode, escalationCode, factCode, faultCode, resultCode } from '../world/codes.js';
import { changesFor, isIdle, isIdleOrAsking } from '../world/idle.js';
import type { Imprint } from '../world/imprint.js';
import type { World } from '../world/world.js';
import { printJob } from './job-print.js';

// The actors' part of a fingerprint. Revisions and epochs count only as current or stale.

const STAGES: Readonly<Record<Stage, number>> = { ready: 0, waiting: 1, sleeping: 2, down: 3, gone: 4 };

/** Whether a supervisor holds anything of a Find. */
function hasLooked({ stage, machine }: Actor): boolean {
  const { request, recommit } = machine as Pass;
  if (stage !== 'ready' && stage !== 'waiting') return false;
  if (request.kind === 'read') return recommit !== undefined;
  return request.kind !== 'acquire' && request.kind !== 'set-labels' && request.kind !== 'release-lease';
}

/** The earliest time that anything in the world will still be compared with. */
export function floorOf(world: World): Instant {
  let floor = world.now;
  for (const stray of world.strays)
    if (!stray.byPerson && canBeWritten(world, stray)) floor = Math.min(floor, stray.findSentAt - stray.skew);
  for (const actor of world.actors) {
    if (actor.isPerson) {
      if (actor.stage === 'waiting' && actor.machine.request.kind === 'stop-job')
        floor = Math.min(floor, actor.findSentAt - actor.skew);
      continue;
    }
    if (actor.stage === 'gone' || actor.stage === 'down') continue;
    if (hasLooked(actor)) floor = Math.min(floor, (actor.machine as Pass).findAt - actor.skew);
    if (mayProveIdle(world, actor)) floor = Math.min(floor, actor.passStart);
    if (isIdleOrAsking(world, actor)) floor = Math.min(floor, actor.idleSince);
  }
  return floor;
}

/** Nothing has changed since its pass began, or nothing but another "not ceased". */
function mayProveIdle(world: World, actor: Actor): boolean {
  const isBusy = actor.stage === 'ready' || actor.stage === 'waiting';
  return isBusy && (actor.changesAtStart === changesFor(world, actor) || actor.newsAtStart === world.news);
}

function canBeWritten({ store }: World, { request }: Flight): boolean {
  return request.kind === 'commit' && request.revision === store.job.revision;
}

export function printActor(world: World, actor: Actor, print: Imprint): void {
  const { hasher } = print;
  const { stage, machine } = actor;
  const idle = isIdle(world, actor);
  const isBusy = stage === 'ready' || stage === 'waiting';
  const isClean = isBusy && actor.changesAtStart === changesFor(world, actor);
  hasher.word(
    STAGES[stage] |
      (idle ? 8 : 0) |
      (isClean ? 16 : 0) |
      (isBusy && actor.newsAtStart === world.news ? 32 : 0) |
      (actor.isPerson ? 64 : 0),
  );
  if (stage === 'gone') return;
  print.time(actor.due);
  if (stage === 'down') return;
  print.time(actor.pausedUntil > world.now ? actor.pausedUntil : undefined);
  if (isIdleOrAsking(world, actor)) {
    print.time(actor.idleSince);
    hasher.word(actor.wakeSlides ? ~actor.passTook : actor.passTook);
  }
  if (mayProveIdle(world, actor)) print.time(actor.passStart);
  if (actor.isPerson) printOperation(world, actor, machine as Operation, print);
  else printPass(world, actor, machine as Pass, print);
  if (!isBusy) return;
  printRequest(world, machine.request as PortRequest, print);
  if (stage !== 'waiting') return;
  print.time(actor.flight?.landsAt);
  if (actor.flight) printFault(actor.flight.fault, print);
  else printResult(world, actor, actor.result, print);
}

function printPass(world: World, actor: Actor, pass: Pass, print: Imprint): void {
  const { hasher } = print;
  hasher.word(leaseCode(world, pass.lease));
  if (!hasLooked(actor)) {
    if (isIdleOrAsking(world, actor) && actor.stage === 'sleeping') print.due(pass.wake === 0 ? undefined : pass.wake);
    return;
  }
  print.time(pass.findAt);
  hasher.word(
    staleness(world, pass.revision) |
      (pass.committed ? 4 : 0) |
      (pass.callFailed ? 8 : 0) |
      (actor.wakeSlides && !pass.job ? 16 : 0),
  );
  if (pass.job) {
    printRead(world, pass.job, print);
    if (actor.stage === 'waiting') printWitness(world, actor, print);
    return;
  }
  print.due(pass.wake === 0 ? undefined : pass.wake);
  printWitness(world, actor, print);
  printFact(actor.decision, print);
  printFact(pass.recommit, print);
  for (let link = pass.agenda; link; link = link.rest) {
    if (link.first.kind === 'write') printFact(link.first.fact, print);
    else printRequest(world, link.first, print);
  }
  hasher.word(-2);
}

function printOperation(
  world: World,
  person: Actor,
  { order, failures, job, sentAt, request }: Operation,
  print: Imprint,
): void {
  const { hasher } = print;
  hasher.text(
    order.kind === 'submit' ? `${order.header.id} ${order.header.name} ${!world.store.successor}` : order.kind,
  );
  hasher.word(order.kind === 'hold' ? order.duration : order.kind === 'requeue' && order.force ? 1 : 0);
  hasher.word(failures ^ (person.applied << 8));
  if (request.kind === 'commit') hasher.word(staleness(world, person.basis));
  // Not `printRead`: a cancel holds the record with its own fact folded in, which the store may never write.
  if (job) printJob(job, print);
  if (request.kind !== 'stop-job' || !job) return;
  print.time(sentAt);
  if (person.stage === 'waiting') printLook(person, print);
}

export function printStray(world: World, stray: Flight, print: Imprint): void {
  print.time(stray.landsAt);
  printFault(stray.fault, print);
  if (stray.request.kind === 'commit' && !canBeWritten(world, stray)) return;
  printRequest(world, stray.request, print);
  if (stray.request.kind !== 'commit') return;
  print.hasher.text(stray.sender);
  if (!stray.byPerson) printWitness(world, stray, print);
}

function printWitness(world: World, witness: Witness, print: Imprint): void {
  print.hasher.word(staleness(world, witness.basis));
  printLook(witness, print);
}

function printLook({ findSentAt, objectsThen, callsThen }: Witness, print: Imprint): void {
  print.hasher.word(objectsThen);
  print.time(findSentAt);
  printOpenCalls(callsThen, print);
}

export function printOpenCalls(calls: readonly OpenCall[], print: Imprint): void {
  for (const { number, kind, ref, instance, until } of calls) {
    if (until <= print.floor) continue;
    print.call(number);
    print.hasher.word(callCode(kind) | (instance << 8));
    print.text(ref);
    print.time(until);
  }
  print.hasher.word(-2);
}

function printRequest(world: World, request: PortRequest, print: Imprint): void {
  const { hasher } = print;
  hasher.word(callCode(request.kind));
  switch (request.kind) {
    case 'commit': {
      const { fact } = request;
      hasher.word(staleness(world, request.revision) | (leaseCode(world, request.lease) << 2));
      printFact(fact, print);
      if ('by' in fact)
        hasher.word(
          world.actors.findIndex(({ machine }) => 'author' in machine && machine.author.operation === fact.operation),
        );
      return;
    }
    case 'acquire':
      hasher.word(request.holder.charCodeAt(request.holder.length - 1));
      return;
    case 'release-lease':
      hasher.word(leaseCode(world, request.lease));
      return;
    case 'notify':
      hasher.word(escalationCode(request.escalation.kind));
      hasher.text(request.escalation.subject);
      return;
    case 'start':
      hasher.word(request.submission ^ (request.attempt << 16));
      hasher.word(request.deadline - world.now);
      return;
    case 'hold':
    case 'release':
    case 'requeue':
    case 'restore':
      print.call(request.call);
      print.text(request.ref);
      hasher.word(request.deadline - world.now);
      hasher.word(request.kind === 'requeue' ? request.part : request.kind === 'restore' ? 0 : request.instance);
      return;
    case 'open':
    case 'stop':
    case 'ceased':
      print.text(request.ref);
      return;
    case 'set-labels':
      print.text(request.labels.state);
      return;
    case 'create':
    case 'read':
    case 'find':
    case 'stop-job':
      return;
    default:
      request satisfies never;
  }
}

function printResult(world: World, { machine }: Actor, result: Result, print: Imprint): void {
  const { hasher } = print;
  hasher.word(resultCode(result.kind));
  if (result.kind === 'leased') hasher.word(leaseCode(world, result.lease));
  if (result.kind === 'started') print.text(result.ref);
  if (result.kind === 'answered') hasher.flag(result.ceased);
  if (result.kind === 'record') {
    printRead(world, result.job, print);
    hasher.flag('author' in machine && lookUp(result.job.operations, machine.author.operation) !== undefined);
  }
  const lists =
    result.kind === 'found' ? [result.objects] : result.kind === 'swept' ? Object.values(result.report) : [];
  for (const objects of lists) {
    hasher.word(objects.length);
    for (const object of objects) print.object(object);
  }
}

function printRead(world: World, job: Job, print: Imprint): void {
  const behind = staleness(world, job.revision);
  print.hasher.word(behind);
  if (behind === 0) return;
  print.call(job.callsMade);
  printJob(job, print);
}

function printFact(fact: Fact | undefined, print: Imprint): void {
  print.hasher.word(fact ? fact.at - print.origin : 0x7fffffff);
  if (fact) print.fact(fact);
}

export function printFault(fault: Fault | undefined, { hasher }: Imprint): void {
  hasher.word(
    fault
      ? faultCode(fault.is) |
          ((callCode(fault.call) + 1) << 3) |
          ((factCode(fault.commit) + 1) << 8) |
          ((fault.part ?? 0) << 16)
      : -1,
  );
  if (fault) hasher.word(fault.by ?? 0);
}

/** One behind is apart from the rest: an actor's own commit may have landed with its reply still to come. */
function staleness({ store }: World, revision: number): number {
  return Math.min(store.job.revision - revision, 2) & 3;
}

function leaseCode({ store }: World, lease: Lease | undefined): number {
  return lease ? (isCurrent(store.ownership, lease) ? 1 : 2) : 0;
}
