import { DONE, type PortRequest } from '../../src/drive/requests.js';
import { beginOperation, type Operation, type Order } from '../../src/operate/operation.js';
import { beginPass, type Pass } from '../../src/supervise/pass.js';
import { Actor } from './actor.js';
import { happeningCode, stepCode } from './codes.js';
import type { NextCall } from './hooks.js';
import { changesFor, wakeOf } from './idle.js';
import { NEVER } from './true-object.js';
import type { World } from './world.js';

// The synchronous driver: it feeds the core's machines their results, as the async one does in production.

/** Passes in a row, with nothing from outside between them, after which a supervisor is taken to spin. */
const MOST_PASSES = 200;
const WAKES = happeningCode('supervisor-wakes');

export function addPerson(world: World, order: Order): Actor {
  const author = { by: 'person', operation: String(++world.operations) };
  const person = new Actor(
    'person',
    world.settings.personSkew,
    beginOperation((order.kind === 'submit' ? order : world.store.job).header.id, order, author),
    true,
  );
  person.due = world.now;
  // People go before supervisors at a tie, and among themselves in order of arrival.
  world.actors.splice(world.actors.length - world.settings.supervisors, 0, person);
  return person;
}

export function startSupervisor(world: World, actor: Actor): void {
  actor.idleAt = -1;
  actor.askingAt = -1;
  proceed(world, actor, beginPass((actor.machine as Pass).settings));
}

export function takeReply(world: World, actor: Actor): void {
  const { harness } = world;
  const { machine, result, flightId } = actor;
  const request = machine.request as PortRequest;
  const now = world.now + actor.skew;
  world.mark('reply', request, actor.flightCode, result);
  actor.result = DONE;
  if (result.kind === 'record') actor.revisionRead = result.job.revision;
  if (actor.isPerson) {
    actor.basis = actor.revisionRead;
    const operation = harness.core.resumeOperation(machine as Operation, result, now);
    const returns = continueOperation(world, actor, operation);
    if (world.trace)
      world.record({ kind: 'reply', id: flightId, actor: actor.name, request, result, next: undefined, returns });
    return;
  }
  harness.forgetNext();
  const pass = harness.core.resumePass(machine as Pass, result, now, harness.watchedNext);
  const next = harness.lastNext;
  if (next) watchNext(world, actor, next);
  proceed(world, actor, pass);
  if (world.trace)
    world.record({ kind: 'reply', id: flightId, actor: actor.name, request, result, next, returns: undefined });
}

export function wake(world: World, actor: Actor): void {
  world.markHappening('supervisor-wakes', WAKES);
  if (actor.isPerson) {
    actor.stage = 'ready';
  } else if (actor.stage === 'down') {
    world.stir();
    startSupervisor(world, actor);
  } else {
    const pass = actor.machine as Pass;
    const now = world.now + actor.skew;
    // Polling is no spin while the cluster has more to come, while it finds nothing to do, or while it only asks
    // whether a process has ceased.
    if (world.scheduler.due !== NEVER || world.futileAt === world.news) actor.passes = 0;
    else if (actor.idleAt === changesFor(world, actor) && world.now < wakeOf(actor)) actor.passes--;
    proceed(world, actor, world.harness.core.resumePass(pass, DONE, now, world.harness.watchedNext));
  }
  if (world.trace) world.record({ kind: 'event', name: 'supervisor-wakes', actor: actor.name, ref: undefined });
}

function watchNext(world: World, actor: Actor, call: NextCall): void {
  const { harness } = world;
  actor.wakeSlides =
    !world.settings.requeuer && call.steps.some(({ kind }) => kind === 'requeue' || kind === 'restore-requeue');
  world.watch(harness.watchers.next, call, actor);
  if (harness.watchesSteps)
    for (const step of call.steps) world.watch(harness.watchers.step[stepCode(step.kind)], step, call);
}

function proceed(world: World, actor: Actor, pass: Pass): void {
  const { request } = pass;
  actor.machine = pass;
  if (request.kind === 'sleep') {
    actor.stage = 'sleeping';
    actor.due = Math.max(world.now, request.until - actor.skew);
    actor.decision = undefined;
    if (actor.newsAtStart === world.news) {
      actor.askingAt = world.news;
      actor.idleSince = actor.passStart;
    }
    if (actor.changesAtStart !== changesFor(world, actor)) return;
    actor.idleSince = actor.passStart;
    if (actor.idleAt === changesFor(world, actor)) return;
    actor.idleAt = changesFor(world, actor);
    actor.passTook = world.now - actor.passStart;
    world.watch(world.harness.watchers.lull);
  } else if (request.kind !== 'exit') {
    actor.stage = 'ready';
    actor.due = world.now;
    const beginsPass = pass.settings.owner ? request.kind === 'acquire' : request.kind === 'read' && !pass.recommit;
    if (beginsPass) notePassStart(world, actor);
  } else if (request.value === 'displaced') {
    // The service round a displaced supervisor stands by for the lease.
    world.noteChange();
    startSupervisor(world, actor);
  } else {
    actor.stage = 'gone';
    actor.due = undefined;
    world.noteChange();
  }
}

function notePassStart(world: World, actor: Actor): void {
  actor.passStart = world.now;
  actor.changesAtStart = changesFor(world, actor);
  actor.newsAtStart = world.news;
  actor.decision = undefined;
  if (actor.stirsSeen !== world.stirs) actor.passes = 0;
  actor.stirsSeen = world.stirs;
  if (++actor.passes <= MOST_PASSES) return;
  world.halt(
    'progress',
    `With nothing happening in between, ${actor.name} made ${MOST_PASSES} passes and did not come to rest.`,
  );
}

function continueOperation(world: World, person: Actor, operation: Operation) {
  const { request, order } = operation;
  person.machine = operation;
  person.stage = 'ready';
  person.due = world.now;
  if (request.kind !== 'exit') return undefined;
  const exit = request.value;
  if (exit.kind === 'unavailable' && order.kind !== 'emergency-stop') {
    // A person who gets no answer from the store tries again, under the same id.
    person.machine = beginOperation(operation.id, order, operation.author);
    person.stage = 'sleeping';
    person.due = world.now + world.settings.poll;
    return undefined;
  }
  person.stage = 'gone';
  world.actors.splice(world.actors.indexOf(person), 1);
  if ('receipt' in exit) world.receipt = exit.receipt;
  world.watch(world.harness.watchers.returns, exit, person);
  world.ledger.returned(exit, person);
  return { order, exit };
}
