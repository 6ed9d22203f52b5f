import type { Cause } from '../../src/objects.js';
import type { Operation, OperationExit, Order } from '../../src/operate/operation.js';
import type { CancelReceipt } from '../../src/operate/receipt.js';
import type { Fact } from '../../src/record/facts.js';
import type { State, Transition } from '../../src/record/job.js';
import type { Actor } from '../world/actor.js';
import type { Invariant } from '../world/hooks.js';
import { summaryOf } from '../world/look.js';
import type { World } from '../world/world.js';
import type { Ledger } from './ledger.js';

export const receiptsTrue: Invariant = {
  returns: (world, exit, person) =>
    fitsOrder(exit, person) ?? appliedOnce(world, exit, person) ?? receiptHolds(world, exit, person),
  cluster: (world) => (world.ledger.cleanedUpTo > 0 ? cleanupHolds(world, world.ledger.cleanedUpTo) : undefined),
  lull: statusHolds,
  commit: {
    'verified-stopped': ({ scheduler }, { ref }) =>
      scheduler.find(ref)?.foreign === false && `Object ${ref} was recorded as gone, but the scheduler has it.`,
    authorize: (world, fact) => fact.submission > 1 && historyShows(world, fact, 'recovering', fact.cause),
    outcome: (world, fact) => !world.ledger.terminal && historyShows(world, fact, fact.outcome, fact.cause),
    cancel: (world, fact) => !world.ledger.terminal && historyShows(world, fact, 'cancelled', 'cancelled'),
    'hold-placed'(world, fact) {
      if (!isHeld(world.ledger))
        return historyShows(world, fact, 'held', 'cause' in fact.hold ? fact.hold.cause : undefined);
      const event = world.store.job.history?.first;
      return event?.from === 'held' && event.to === 'held' && 'The history shows a transition from held into held.';
    },
  },
};

const EXITS: { readonly [Kind in Order['kind']]?: readonly OperationExit['kind'][] } = {
  cancel: ['cancelled', 'stop-failed'],
  'emergency-stop': ['stopped', 'unavailable'],
};

function fitsOrder({ kind }: OperationExit, { machine }: Actor): string | undefined {
  const { order } = machine as Operation;
  const fits = EXITS[order.kind]?.includes(kind) ?? (kind === 'done' || kind === 'refused');
  return fits ? undefined : `The ${order.kind} returned as ${kind}, which it never may.`;
}

function appliedOnce({ store }: World, { kind }: OperationExit, { machine, applied }: Actor): string | undefined {
  const { order } = machine as Operation;
  if (order.kind === 'submit') {
    const { id, name } = order.header;
    const isKept = [store.job, store.successor].some((job) => job?.header.id === id && job.header.name === name);
    return kind === 'done' && !isKept ? 'The submit returned as done, and the store has no such spec.' : undefined;
  }
  const isRight = kind === 'done' ? applied === 1 : applied <= (kind === 'refused' ? 0 : 1);
  return isRight ? undefined : `The ${order.kind} returned as ${kind}, and was committed ${applied} times.`;
}

function receiptHolds(world: World, exit: OperationExit, person: Actor): string | undefined {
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
  const requeue = person.callsThen.find(({ kind, until }) => kind === 'requeue' && person.findSentAt < until);
  if (!requeue) return cleanupHolds(world, person.objectsThen);
  return `A cancel's receipt says that the clean-up is complete, but a requeue of object ${requeue.ref} could land after the stop was sent.`;
}

/** An object that was known to be on a lost node before the stop was sent, and still is, cannot have been stopped. */
function namesLostNodes({ scheduler, settings }: World, receipt: CancelReceipt, person: Actor): string | undefined {
  const lostBefore = person.findSentAt - person.skew - settings.noticeAfter;
  const missed = scheduler.objects.find(
    ({ isExecuting, nodeLostAt = lostBefore, ref, nodes }) =>
      isExecuting &&
      nodeLostAt < lostBefore &&
      !(receipt.live.includes(ref) && nodes.every((node) => receipt.cessationUnproven.includes(node))),
  );
  return missed && `A cancel's receipt does not name both object ${missed.ref} and the lost node that it runs on.`;
}

function cleanupHolds({ scheduler }: World, upTo: number): string | undefined {
  const object = scheduler.objects.find(({ isOursAndLive, serial }) => isOursAndLive && serial <= upTo);
  return (
    object && `A cancel's receipt says that the clean-up is complete, but object ${object.ref} is ${object.state}.`
  );
}

function statusHolds(world: World): string | undefined {
  const { ledger, scheduler, store, settings, now } = world;
  const { state, unattended, cleanup } = summaryOf(world);
  const known = ledger.terminal ?? (isHeld(ledger) ? 'held' : undefined);
  const waits = mayWaitAs(ledger, state);
  const isStateTrue = known
    ? state === known
    : waits || (state === 'running' && scheduler.find(ledger.canonical)?.isExecuting);
  if (!isStateTrue) return `Status says that the job is ${state}, but it is ${known ?? 'not'}.`;
  if ((cleanup === 'pending') !== (ledger.cancelled && !ledger.settled))
    return `Status wrongly says that the clean-up is ${cleanup}.`;
  const needsAttention = settings.leases && !ledger.terminal && store.job.header.plan.rules.length > 0;
  if (unattended === (needsAttention && now >= store.ownership.expires)) return undefined;
  return `Status wrongly says unattended: ${unattended}.`;
}

function isHeld({ hold, recoveryHold }: Ledger): boolean {
  return hold !== undefined || recoveryHold !== undefined;
}

/** A job is pending until its first submission's object has ended, and recovering from its second submission on. */
function mayWaitAs({ submission, canonical }: Ledger, state: State): boolean {
  return state === 'pending' ? submission <= 1 : state === 'recovering' && (submission > 1 || canonical !== undefined);
}

function historyShows({ store, ledger }: World, fact: Fact, to: State, cause: Cause | undefined): string | false {
  const { first: event, rest } = store.job.history ?? {};
  if (event?.to !== to || event.at !== fact.at)
    return `The history shows no transition into ${to} for the ${fact.kind} decision.`;
  const submission = fact.kind === 'authorize' ? fact.submission : ledger.submission;
  if (event.cause !== cause || event.submission !== submission)
    return `The history puts the transition into ${to} down to cause ${event.cause} in submission ${event.submission}, not to ${cause} in ${submission}.`;
  return (
    !mayComeFrom(ledger, event, rest?.first) &&
    `The history says that the job was ${event.from} before it was ${to}, and it was not.`
  );
}

/** The end of a hold is no transition, so only then may one begin elsewhere than the last one ended. */
function mayComeFrom(ledger: Ledger, { from, to }: Transition, last: Transition | undefined): boolean {
  if (isHeld(ledger)) return from === 'held';
  // A hold that outlived a submission has ended since that submission's transition.
  if (last?.to !== 'held' && last?.from !== 'held') return from === (last?.to ?? 'pending');
  return from === 'held' ? to !== 'held' : mayWaitAs(ledger, from);
}
