import type { Hasher } from '../check/hasher.js';
import type { Ledger } from '../invariants/ledger.js';
import type { ObjectNotes } from '../invariants/object-notes.js';
import { causeCode, stateCode } from '../world/codes.js';
import { Imprint } from '../world/imprint.js';
import type { Scheduler } from '../world/scheduler.js';
import type { World } from '../world/world.js';
import { floorOf, printActor, printFault, printOpenCalls, printStray } from './actor-print.js';
import { plus, printJob } from './job-print.js';

let print: Imprint | undefined;

/** Two worlds with one fingerprint behave alike from here on. Times count from now, so that more of them merge. */
export function fingerprint(world: World, hasher: Hasher): void {
  print ??= new Imprint(hasher);
  print.hasher = hasher;
  print.origin = world.now;
  print.floor = floorOf(world);
  print.callsMade = world.store.job.callsMade;
  const { job, ownership, labels } = world.store;
  hasher.word(
    (world.violations.length > 0 ? 1 : 0) |
      (world.futileAt === world.news ? 2 : 0) |
      (labels.settled ? 4 : 0) |
      (world.actors.length << 3),
  );
  printJob(job, print);
  hasher.word(ownership.holder?.charCodeAt(ownership.holder.length - 1) ?? 0);
  if (ownership.holder !== undefined) print.due(ownership.expires);
  printScheduler(world.scheduler, print);
  printLedger(world.ledger, job.header.nodeLossWindow, print);
  for (const actor of world.actors) printActor(world, actor, print);
  hasher.word(world.strays.length ^ (world.armed.length << 16));
  for (const stray of world.strays) printStray(world, stray, print);
  for (const { fault, left } of world.armed) {
    printFault(fault, print);
    hasher.word(left);
  }
  hasher.word(Math.max(0, world.schedulerOutageUntil - world.now));
  hasher.word(Math.max(0, world.storeOutageUntil - world.now));
}

function printScheduler(scheduler: Scheduler, print: Imprint): void {
  const { hasher } = print;
  const { objects, zombies, unreachable } = scheduler;
  hasher.word(scheduler.serial ^ (objects.length << 12) ^ (zombies.length << 20) ^ (unreachable.length << 26));
  print.text(scheduler.reusedRef);
  for (const object of objects) {
    print.object(object.view);
    hasher.word(
      (causeCode(object.fate) + 1) |
        (object.gateOpen ? 16 : 0) |
        (object.detached ? 32 : 0) |
        (object.endedBy << 6) |
        (object.serial << 14),
    );
    // On a lost node the stop's own clock stands still, and is set anew if the node comes back.
    print.time(object.nodeLostAt === undefined ? object.changesAt : undefined);
    if (!object.isExecuting) continue;
    print.due(object.completesAt);
    hasher.word(object.nodeLostAt === undefined ? 1 : object.nodeLostAt - print.origin);
    hasher.word(object.stopDelay);
    print.count(object.exitCode);
  }
  // Nodes count by their place among the unreachable ones, not by name.
  for (const { ref, node } of unreachable) {
    print.text(ref);
    hasher.flag(scheduler.find(ref)?.nodes[0] === node);
  }
  for (const { ref, node, completesAt } of zombies) {
    print.text(ref);
    print.time(completesAt);
    hasher.word(unreachable.findIndex((placement) => placement.node === node));
  }
}

function printLedger(ledger: Ledger, nodeLossWindow: number, print: Imprint): void {
  const { hasher } = print;
  hasher.word(
    (ledger.abandoned ? 1 : 0) |
      (ledger.owed ? 2 : 0) |
      (ledger.cancelled ? 4 : 0) |
      (ledger.swept ? 8 : 0) |
      (ledger.settled ? 16 : 0) |
      (ledger.toldOfUnresolved ? 32 : 0) |
      (ledger.toldOfRecoveryHold ? 64 : 0) |
      (ledger.toldOfAdminHold ? 128 : 0) |
      (ledger.recoveryHold ? (ledger.recoveryHold === 'for-a-person' ? 256 : 512) : 0) |
      ((stateCode(ledger.outcome) + 1) << 10) |
      (ledger.cleanedUpTo << 13),
  );
  hasher.word(ledger.submission ^ ((ledger.hold ?? 0) << 16));
  print.text(ledger.canonical);
  if (ledger.canonical === undefined) hasher.word(ledger.attempts ^ (ledger.refusals << 16));
  for (const firings of ledger.firings) hasher.word(firings);
  printOpenCalls(ledger.calls, print);
  const notes =
    ledger.notes.length > 1 ? ledger.notes.toSorted((one, other) => (one.ref < other.ref ? -1 : 1)) : ledger.notes;
  for (const each of notes) printNotes(each, nodeLossWindow, print);
  hasher.word(-2);
}

function printNotes(notes: ObjectNotes, nodeLossWindow: number, print: Imprint): void {
  const flags =
    (notes.chosen ? 1 : 0) |
    (notes.opened ? 2 : 0) |
    (notes.seenEnded ? 4 : 0) |
    (notes.fenced ? 8 : 0) |
    (notes.givenUp ? 16 : 0) |
    (notes.excused ? 32 : 0) |
    (notes.endedBy << 6) |
    ((notes.holdSeen << 14) ^ (notes.newestHold << 22));
  // Merely looking up an object's notes makes blank ones.
  if (flags === 0 && notes.seenAt === undefined) return;
  print.text(notes.ref);
  print.hasher.word(flags);
  print.count(notes.exitCode);
  print.due(notes.seenAt);
  print.due(plus(notes.seenLostSince, nodeLossWindow));
}
