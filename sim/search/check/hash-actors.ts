import type { Operation } from '../../../src/core/operate/operation.js';
import type { PortRequest } from '../../../src/core/requests.js';
import type { Pass } from '../../../src/core/supervise/pass.js';
import type { Instant } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Actor, Flight, Stage, Witness } from '../../world/actor.js';
import { PROGRESS } from '../../world/changes.js';
import { callCode } from '../../world/codes.js';
import { concernsOf, isIdle, isIdleOrAsking } from '../../world/idle.js';
import type { StateHasher } from '../../world/state-hasher.js';
import { hashJob } from './hash-job.js';
import type { HashPlan } from './hash-plan.js';
import { CONSTANT, DERIVED, HASHED, leftOut, ONLY_SHOWN } from './hash-plan.js';
import {
  hashFact,
  hashFault,
  hashOpenCalls,
  hashRead,
  hashRequest,
  hashResult,
  leaseCode,
  staleness,
} from './hash-requests.js';

// The actors' part of a fingerprint. Revisions and epochs count only as current or stale.

export const ACTOR_PLAN: HashPlan<Actor> = {
  stage: HASHED,
  due: HASHED,
  pausedUntil: HASHED,
  flight: HASHED,
  result: HASHED,
  basis: HASHED,
  findSentAt: HASHED,
  objectsThen: HASHED,
  executionsThen: HASHED,
  shown: HASHED,
  callsThen: HASHED,
  wake: HASHED,
  hasCallFailed: HASHED,
  decision: HASHED,
  applied: HASHED,
  ground: HASHED,
  passStart: HASHED,
  changesSincePassStart: HASHED,
  changesSinceLastPassStart: HASHED,
  idleSince: HASHED,
  idlePassTakes: HASHED,
  wakeSlides: HASHED,
  machine: HASHED,
  isPerson: HASHED,
  name: CONSTANT,
  skew: CONSTANT,
  flightId: ONLY_SHOWN,
  flightCode: DERIVED,
  revisionRead: DERIVED,
  nextAt: DERIVED,
  passes: leftOut('a search finds a spin as a cycle'),
};

export const PASS_PLAN: HashPlan<Pass> = {
  request: HASHED,
  lease: HASHED,
  job: HASHED,
  findAt: HASHED,
  revision: HASHED,
  agenda: HASHED,
  recommit: HASHED,
  wake: HASHED,
  committed: HASHED,
  callFailed: HASHED,
  slowCalls: HASHED,
  settings: CONSTANT,
};

export const OPERATION_PLAN: HashPlan<Operation> = {
  order: HASHED,
  request: HASHED,
  job: HASHED,
  sentAt: HASHED,
  failures: HASHED,
  id: DERIVED,
  author: leftOut('its commit hashes whose it is'),
  refusal: ONLY_SHOWN,
};

const STAGES: Readonly<Record<Stage, number>> = { ready: 0, waiting: 1, sleeping: 2, down: 3, gone: 4 };

/** Whether a supervisor holds anything of a Find. */
function hasLooked({ stage, machine }: Actor): boolean {
  const { request, recommit, agenda } = machine as Pass;
  if (stage !== 'ready' && stage !== 'waiting') return false;
  if (request.kind === 'read') return recommit !== undefined;
  if (request.kind === 'acquire') return agenda !== undefined;
  return request.kind !== 'set-labels' && request.kind !== 'release-lease';
}

/** The earliest time that anything in the world will still be compared with. */
export function floorOf(world: MachineWorld): Instant {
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
    if (mayProveIdle(actor)) floor = Math.min(floor, actor.passStart);
    if (isIdleOrAsking(actor)) floor = Math.min(floor, actor.idleSince);
  }
  return floor;
}

/** Nothing has changed since its pass began, or nothing but another "not ceased". */
function mayProveIdle(actor: Actor): boolean {
  const isBusy = actor.stage === 'ready' || actor.stage === 'waiting';
  return (
    isBusy &&
    ((actor.changesSincePassStart & concernsOf(actor)) === 0 || (actor.changesSincePassStart & PROGRESS) === 0)
  );
}

function canBeWritten({ store }: MachineWorld, { request }: Flight): boolean {
  return request.kind === 'commit' && request.revision === store.job.revision;
}

export function hashActor(world: MachineWorld, actor: Actor, hash: StateHasher): void {
  const { hasher } = hash;
  const { stage, machine } = actor;
  const idle = isIdle(actor);
  const isBusy = stage === 'ready' || stage === 'waiting';
  const isClean = isBusy && (actor.changesSincePassStart & concernsOf(actor)) === 0;
  hasher.word(
    STAGES[stage] |
      (idle ? 8 : 0) |
      (isClean ? 16 : 0) |
      (isBusy && (actor.changesSincePassStart & PROGRESS) === 0 ? 32 : 0) |
      (actor.isPerson ? 64 : 0),
  );
  if (stage === 'gone') return;
  hash.time(actor.due);
  if (stage === 'down') return;
  hash.time(actor.pausedUntil > world.now ? actor.pausedUntil : undefined);
  if (isIdleOrAsking(actor)) {
    hash.time(actor.idleSince);
    hasher.word(actor.wakeSlides ? ~actor.idlePassTakes : actor.idlePassTakes);
  }
  if (mayProveIdle(actor)) hash.time(actor.passStart);
  if (actor.isPerson) hashOperation(world, actor, machine as Operation, hash);
  else hashPass(world, actor, machine as Pass, hash);
  if (!isBusy) return;
  hashRequest(world, machine.request as PortRequest, hash);
  if (stage !== 'waiting') return;
  hash.time(actor.flight?.landsAt);
  if (actor.flight) hashFault(actor.flight.fault, hash);
  else hashResult(world, actor, actor.result, hash);
}

function hashPass(world: MachineWorld, actor: Actor, pass: Pass, hash: StateHasher): void {
  const { hasher } = hash;
  hasher.word(leaseCode(world, pass.lease));
  for (let link = pass.slowCalls; link; link = link.rest) {
    hasher.word(callCode(link.first.kind));
    hash.text('ref' in link.first ? link.first.ref : undefined);
  }
  if (!hasLooked(actor)) {
    if (isIdleOrAsking(actor) && actor.stage === 'sleeping') hash.due(pass.wake === 0 ? undefined : pass.wake);
    return;
  }
  hash.time(pass.findAt);
  hasher.word(
    staleness(world, pass.revision) |
      (pass.committed ? 4 : 0) |
      (pass.callFailed ? 8 : 0) |
      (actor.wakeSlides && !pass.job ? 16 : 0),
  );
  if (pass.job) {
    hashRead(world, pass.job, hash);
    if (actor.stage === 'waiting') hashWitness(world, actor, hash);
    return;
  }
  hash.due(pass.wake === 0 ? undefined : pass.wake);
  // The judge's notes of these are the machine's own, unless the machine is wrong.
  if (actor.wake !== pass.wake) hash.time(actor.wake);
  if (actor.hasCallFailed !== pass.callFailed) hasher.word(-3);
  hashWitness(world, actor, hash);
  hashFact(actor.decision, hash);
  hashFact(pass.recommit, hash);
  for (let link = pass.agenda; link; link = link.rest) {
    if (link.first.kind === 'write') hashFact(link.first.fact, hash);
    else hashRequest(world, link.first, hash);
  }
  hasher.word(-2);
}

function hashOperation(
  world: MachineWorld,
  person: Actor,
  { order, failures, job, sentAt, request }: Operation,
  hash: StateHasher,
): void {
  const { hasher } = hash;
  hasher.text(order.kind === 'submit' ? `${order.header.id} ${order.header.name}` : order.kind);
  hasher.word(order.kind === 'hold' ? order.duration : order.kind === 'requeue' && order.force ? 1 : 0);
  if (order.kind === 'conclude') hasher.flag(order.outcome === 'failed');
  hasher.word(failures ^ (person.applied << 8));
  hash.text(person.ground);
  if (request.kind === 'commit') hasher.word(staleness(world, person.basis));
  // Not `hashRead`: a cancel holds the record with its own fact folded in, which the store may never write.
  if (job) hashJob(job, hash);
  if (request.kind !== 'stop-job' || !job) return;
  hash.time(sentAt);
  if (person.stage === 'waiting') hashLook(person, hash);
}

export function hashStray(world: MachineWorld, stray: Flight, hash: StateHasher): void {
  hash.time(stray.landsAt);
  // Nobody waits for its reply, and its lateness is in `landsAt`.
  hashFault(stray.fault?.is.endsWith('-late') || stray.fault?.is === 'reply-lost' ? undefined : stray.fault, hash);
  if (stray.request.kind === 'commit' && !canBeWritten(world, stray)) return;
  hashRequest(world, stray.request, hash);
  if (stray.request.kind !== 'commit') return;
  hash.hasher.text(stray.sender);
  if (!stray.byPerson) hashWitness(world, stray, hash);
}

function hashWitness(world: MachineWorld, witness: Witness, hash: StateHasher): void {
  hash.hasher.word(staleness(world, witness.basis));
  hashLook(witness, hash);
  for (const object of witness.shown) {
    hash.object(object);
    if (object.cause === 'node-loss') hash.hasher.word(world.scheduler.executions - witness.executionsThen);
  }
}

function hashLook({ findSentAt, objectsThen, callsThen }: Witness, hash: StateHasher): void {
  hash.hasher.word(objectsThen);
  hash.time(findSentAt);
  hashOpenCalls(callsThen, hash);
}
