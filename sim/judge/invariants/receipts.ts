import type { SchedulerObject } from '../../../src/core/objects.js';
import type { Operation, OperationExit, Order } from '../../../src/core/operate/operation.js';
import type { CancelReceipt } from '../../../src/core/operate/receipt.js';
import type { Actor } from '../../world/actor.js';
import { isOursAndLive, listed } from '../due/sight.js';
import type { Invariant } from '../hooks.js';
import { type ObjectNotes, placesOf } from '../object-notes.js';
import { NO_RECORD } from '../submitting.js';
import type { Truth } from '../truth.js';

export const receiptsTrue: Invariant = {
  returns: (world, exit, person) =>
    fitsOrder(exit, person) ??
    appliedOnce(world, exit, person) ??
    receiptHolds(world, exit, person) ??
    receiptIsExact(world, exit, person),
  cluster: (world) => (world.ledger.cleanedUpTo > 0 ? cleanupHolds(world, world.ledger.cleanedUpTo) : undefined),
  commit: {
    'verified-stopped': ({ scheduler }, { ref }) =>
      scheduler.find(ref)?.foreign === false && `Object ${ref} was recorded as gone, but the scheduler has it.`,
  },
};

const EXITS: { readonly [Kind in Order['kind']]?: readonly OperationExit['kind'][] } = {
  cancel: ['cancelled', 'stop-failed'],
  'emergency-stop': ['stopped', 'unavailable'],
};

function fitsOrder({ kind }: OperationExit, { machine, ground }: Actor): string | undefined {
  const { order } = machine as Operation;
  if (ground === NO_RECORD && order.kind !== 'submit')
    return kind === 'not-found' ? undefined : `The ${order.kind} of a job with no record returned as ${kind}.`;
  const fits = EXITS[order.kind]?.includes(kind) ?? (kind === 'done' || kind === 'refused');
  return fits ? undefined : `The ${order.kind} returned as ${kind}, which it never may.`;
}

function appliedOnce({ store }: Truth, { kind }: OperationExit, { machine, applied }: Actor): string | undefined {
  const { order } = machine as Operation;
  if (order.kind === 'submit') {
    const { id, name } = order.header;
    const isKept = [store.job, store.successor].some((job) => job?.header.id === id && job.header.name === name);
    return kind === 'done' && !isKept ? 'The submit returned as done, and the store has no such spec.' : undefined;
  }
  const isRight = kind === 'done' ? applied === 1 : applied <= (kind === 'refused' ? 0 : 1);
  return isRight ? undefined : `The ${order.kind} returned as ${kind}, and was committed ${applied} times.`;
}

function receiptHolds(world: Truth, exit: OperationExit, person: Actor): string | undefined {
  const { ledger } = world;
  if (exit.kind === 'stopped') {
    const alive = exit.receipt.report.stopped.find(({ ref }) => world.scheduler.find(ref)?.endedBy === 0);
    return alive && `An emergency stop reported object ${alive.ref} stopped, but it has never ended.`;
  }
  if (exit.kind !== 'cancelled' && exit.kind !== 'stop-failed') return undefined;
  const { committed, already, cleanupComplete, live, cessationUnproven } = exit.receipt;
  if (committed !== ledger.cancelled)
    return `A cancel's receipt says committed: ${committed}, and the record says otherwise.`;
  if (!committed && !ledger.settled) return 'A cancel returned without being committed, on a job that has not settled.';
  if (exit.kind === 'cancelled' && already !== (ledger.outcome ?? 'pending')) {
    return `A cancel's receipt says already: ${already}, but the job's outcome is ${ledger.outcome ?? 'not decided'}.`;
  }
  const namesAny = live.length + cessationUnproven.length > 0;
  if (exit.kind === 'stop-failed' && (namesAny || already !== 'pending'))
    return "A cancel's stop failed, and its receipt says more than that the cancel stands.";
  if (!cleanupComplete) return exit.kind === 'cancelled' ? namesLostNodes(world, exit.receipt, person) : undefined;
  if (namesAny) return "A cancel's receipt says that the clean-up is complete, and names what may still run.";
  const zombie = world.scheduler.zombies.find(({ ref, node }) => ledger.notesOn(ref).doubtedNodes.includes(node));
  if (zombie)
    return `A cancel's receipt says that the clean-up is complete, but the record knows that ${zombie.node} was lost, and the process of object ${zombie.ref} still runs there.`;
  // A process whose end was never seen is in doubt too, and the record of a settled job has all of those.
  const unseen = world.scheduler.zombies.find(({ ref }) => {
    const { chosen, seenEnded, excused } = ledger.notesOn(ref);
    return ledger.settled && chosen && !seenEnded && excused === 'not';
  });
  if (unseen)
    return `A cancel's receipt says that the clean-up is complete, but nobody saw object ${unseen.ref} end, and its process still runs on ${unseen.node}.`;
  const requeue = person.callsThen.find(({ kind, until }) => kind === 'requeue' && person.findSentAt < until);
  if (!requeue) return cleanupHolds(world, person.objectsThen);
  return `A cancel's receipt says that the clean-up is complete, but a requeue of object ${requeue.ref} could land after the stop was sent.`;
}

/** An object that was known to be on a lost node before the stop was sent, and still is, cannot have been stopped. */
function namesLostNodes({ scheduler, settings }: Truth, receipt: CancelReceipt, person: Actor): string | undefined {
  const lostBefore = person.findSentAt - person.skew - settings.noticeAfter;
  const missed = scheduler.objects.find(
    ({ isExecuting, nodeLostAt = lostBefore, ref, nodes }) =>
      isExecuting &&
      nodeLostAt < lostBefore &&
      // An adapter that cannot see nodes shows no loss.
      !person.shown.some((shown) => shown.ref === ref && shown.cause !== 'node-loss') &&
      !(receipt.live.includes(ref) && nodes.every((node) => receipt.cessationUnproven.includes(node))),
  );
  return missed && `A cancel's receipt does not name both object ${missed.ref} and the lost node that it runs on.`;
}

function cleanupHolds({ scheduler }: Truth, upTo: number): string | undefined {
  const object = scheduler.objects.find(({ isOursAndLive, serial }) => isOursAndLive && serial <= upTo);
  return (
    object && `A cancel's receipt says that the clean-up is complete, but object ${object.ref} is ${object.state}.`
  );
}

/** The receipt leaves nothing out and adds nothing, by what the stop left and by the record that the cancel read. */
function receiptIsExact(world: Truth, exit: OperationExit, person: Actor): string | undefined {
  if (exit.kind !== 'cancelled' && exit.kind !== 'stopped') return undefined;
  const ours = person.shown.filter(({ foreign }) => !foreign);
  const alive = ours.filter(isOursAndLive);
  const unproven = ours.filter((object) => object.unproven || (isOursAndLive(object) && object.cause === 'node-loss'));
  if (exit.kind === 'stopped') {
    const { report } = exit.receipt;
    const stopped = ours.filter((object) => !alive.includes(object) && !unproven.includes(object));
    return (
      wrongList('stopped', refsOf(report.stopped), refsOf(stopped)) ??
      wrongList('alive', refsOf(report.alive), refsOf(alive)) ??
      wrongList('unproven', refsOf(report.unproven), refsOf(unproven))
    );
  }
  const { live, cessationUnproven, cleanupComplete } = exit.receipt;
  const flaw = wrongList('live', live, refsOf(alive));
  if (flaw || !isAsTheCancelLeftIt(world, person)) return flaw;
  const { ledger } = world;
  const places = [
    ...unproven.flatMap(({ ref, nodes }) => placesOf(ref, nodes)),
    ...ledger.objectsInDoubt().flatMap((notes) => placesLeftInDoubt(notes, listed(ours, notes.ref))),
  ];
  const mayRevive =
    person.findSentAt < ledger.repliedAt ||
    ledger.calls.some(({ kind, until }) => kind === 'requeue' && person.findSentAt < until);
  if (!cleanupComplete && alive.length + places.length === 0 && !mayRevive)
    return "A cancel's receipt says that the clean-up is not complete, though nothing is left and nothing can come back.";
  return wrongList('cessationUnproven', cessationUnproven, [...new Set(places)]);
}

function isAsTheCancelLeftIt({ store }: Truth, { revisionRead }: Actor): boolean {
  return (
    store.job.revision ===
    revisionRead + (store.log?.first.kind === 'cancel' && store.job.revision > revisionRead ? 1 : 0)
  );
}

/** An object that the stop found accounts for its own nodes. One that is gone may have left a process on any. */
function placesLeftInDoubt({ ref, unprovenOn, seen, isLastSeenLive }: ObjectNotes, found: SchedulerObject | undefined) {
  if (found) return unprovenOn.filter((place) => place !== ref && !found.nodes.includes(place));
  return isLastSeenLive ? [...unprovenOn, ...placesOf(ref, seen?.nodes)] : unprovenOn;
}

function refsOf(objects: readonly SchedulerObject[]): string[] {
  return objects.map(({ ref }) => ref);
}

function wrongList(field: string, given: readonly string[], expected: readonly string[]): string | undefined {
  if (given.length === expected.length && expected.every((item) => given.includes(item))) return undefined;
  return `A receipt has ${field}: [${given.join(', ')}], where it should have [${expected.join(', ')}].`;
}
